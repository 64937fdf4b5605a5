/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM perf_trace_counters

#if !defined(_PERF_TRACE_COUNTERS_H) || defined(TRACE_HEADER_MULTI_READ)
#define _PERF_TRACE_COUNTERS_H

#include <linux/sched.h>
#include <linux/tracepoint.h>

#include "perf_trace.h"

/*
 * The fields up to ctr5, and the text, are those that tools know from
 * Qualcomm's kernels. Perfetto reads prev_pid, prev_comm, cyc and inst, and
 * drops a field whose width or sign is not what it expects.
 */
TRACE_EVENT(sched_switch_with_ctrs,

	TP_PROTO(struct task_struct *prev, struct task_struct *next,
		 const struct ptc_slice *slice),

	TP_ARGS(prev, next, slice),

	TP_STRUCT__entry(
		__field(pid_t,	old_pid)
		__field(pid_t,	new_pid)
		__field(u32,	cctr)
		__field(u32,	ctr0)
		__field(u32,	ctr1)
		__field(u32,	ctr2)
		__field(u32,	ctr3)
		__field(u32,	ctr4)
		__field(u32,	ctr5)
		__field(pid_t,	prev_pid)
		__field(pid_t,	prev_tgid)
		__array(char,	prev_comm, TASK_COMM_LEN)
		__field(u32,	cyc)
		__field(u32,	inst)
		__field(u32,	counted)
		__field(u32,	ns)
	),

	TP_fast_assign(
		__entry->old_pid	= prev->pid;
		__entry->new_pid	= next->pid;
		__entry->cctr		= slice->count[PTC_CYCLES];
		__entry->ctr0		= slice->count[0];
		__entry->ctr1		= slice->count[1];
		__entry->ctr2		= slice->count[2];
		__entry->ctr3		= slice->count[3];
		__entry->ctr4		= slice->count[4];
		__entry->ctr5		= slice->count[5];
		__entry->prev_pid	= __entry->old_pid;
		__entry->prev_tgid	= prev->tgid;
		memcpy(__entry->prev_comm, prev->comm, TASK_COMM_LEN);
		__entry->cyc		= slice->count[PTC_CYCLES];
		__entry->inst		= slice->inst < 0 ? 0 : slice->count[slice->inst];
		__entry->counted	= slice->counted;
		__entry->ns		= slice->ns;
	),

	TP_printk("prev_pid=%d, next_pid=%d, CCNTR: %u, CTR0: %u, CTR1: %u, CTR2: %u, CTR3: %u, CTR4: %u, CTR5: %u",
		  __entry->old_pid, __entry->new_pid, __entry->cctr,
		  __entry->ctr0, __entry->ctr1, __entry->ctr2,
		  __entry->ctr3, __entry->ctr4, __entry->ctr5)
);

TRACE_EVENT_PERF_PERM(sched_switch_with_ctrs, ptc_perf_permission(p_event));

TRACE_EVENT(sched_switch_ctrs_cfg,

	TP_PROTO(int cpu, struct ptc_cfg *cfg),

	TP_ARGS(cpu, cfg),

	TP_STRUCT__entry(
		__field(int,	cpu)
		__field(u32,	ctr0)
		__field(u32,	ctr1)
		__field(u32,	ctr2)
		__field(u32,	ctr3)
		__field(u32,	ctr4)
		__field(u32,	ctr5)
		__field(u32,	counted)
		__string(names,	cfg->names)
	),

	TP_fast_assign(
		__entry->cpu		= cpu;
		__entry->ctr0		= cfg->number[0];
		__entry->ctr1		= cfg->number[1];
		__entry->ctr2		= cfg->number[2];
		__entry->ctr3		= cfg->number[3];
		__entry->ctr4		= cfg->number[4];
		__entry->ctr5		= cfg->number[5];
		__entry->counted	= cfg->live;
		__assign_str(names);

		/*
		 * The record stays due until it gets this far. Recorders enable
		 * events before they turn tracing on, and set_event_pid drops
		 * what is written while another task runs.
		 */
		cfg->due_in = PTC_CFG_PERIOD;
	),

	TP_printk("cpu=%d CTR0=%u CTR1=%u CTR2=%u CTR3=%u CTR4=%u CTR5=%u counted=0x%x names=%s",
		  __entry->cpu, __entry->ctr0, __entry->ctr1, __entry->ctr2,
		  __entry->ctr3, __entry->ctr4, __entry->ctr5,
		  __entry->counted, __get_str(names))
);

TRACE_EVENT_PERF_PERM(sched_switch_ctrs_cfg, ptc_perf_permission(p_event));

#endif /* _PERF_TRACE_COUNTERS_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE perf_trace_counters
#include <trace/define_trace.h>
