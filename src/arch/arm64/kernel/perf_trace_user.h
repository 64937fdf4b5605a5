/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM perf_trace_counters

#if !defined(_PERF_TRACE_USER_H) || defined(TRACE_HEADER_MULTI_READ)
#define _PERF_TRACE_USER_H

#include <linux/tracepoint.h>

#include "perf_trace.h"

TRACE_EVENT(perf_trace_user,

	TP_PROTO(const struct ptc_cpu *pc, const char *text),

	TP_ARGS(pc, text),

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
		__entry->cctr = ptc_total(pc, PTC_CYCLES);
		__entry->ctr0 = ptc_total(pc, 0);
		__entry->ctr1 = ptc_total(pc, 1);
		__entry->ctr2 = ptc_total(pc, 2);
		__entry->ctr3 = ptc_total(pc, 3);
		__entry->ctr4 = ptc_total(pc, 4);
		__entry->ctr5 = ptc_total(pc, 5);
		__assign_str(user_string);
	),

	TP_printk("CCNTR: %u, CTR0: %u, CTR1: %u, CTR2: %u, CTR3: %u, CTR4: %u, CTR5: %u, MSG=%s",
		  __entry->cctr, __entry->ctr0, __entry->ctr1, __entry->ctr2,
		  __entry->ctr3, __entry->ctr4, __entry->ctr5,
		  __get_str(user_string))
);

TRACE_EVENT_PERF_PERM(perf_trace_user, ptc_perf_permission(p_event));

#endif /* _PERF_TRACE_USER_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE perf_trace_user
#include <trace/define_trace.h>
