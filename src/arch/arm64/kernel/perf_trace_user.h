/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM perf_trace_counters

#if !defined(_PERF_TRACE_USER_H) || defined(TRACE_HEADER_MULTI_READ)
#define _PERF_TRACE_USER_H

#include <linux/perf/pmu_trace.h>
#include <linux/tracepoint.h>

TRACE_EVENT(perf_trace_user,

	TP_PROTO(const u64 *totals, const char *text),

	TP_ARGS(totals, text),

	TP_STRUCT__entry(
		__field(u32,	cctr)
		__field(u32,	ctr0)
		__field(u32,	ctr1)
		__field(u32,	ctr2)
		__field(u32,	ctr3)
		__field(u32,	ctr4)
		__field(u32,	ctr5)
		__string(user_string, text)
	),

	TP_fast_assign(
		__entry->cctr = totals[PMU_TRACE_CYCLES];
		__entry->ctr0 = totals[0];
		__entry->ctr1 = totals[1];
		__entry->ctr2 = totals[2];
		__entry->ctr3 = totals[3];
		__entry->ctr4 = totals[4];
		__entry->ctr5 = totals[5];
		__assign_str(user_string);
	),

	TP_printk("CCNTR: %u, CTR0: %u, CTR1: %u, CTR2: %u, CTR3: %u, CTR4: %u, CTR5: %u, MSG=%s",
		  __entry->cctr, __entry->ctr0, __entry->ctr1, __entry->ctr2,
		  __entry->ctr3, __entry->ctr4, __entry->ctr5,
		  __get_str(user_string))
);

#endif /* _PERF_TRACE_USER_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE perf_trace_user
#include <trace/define_pmu_trace.h>
