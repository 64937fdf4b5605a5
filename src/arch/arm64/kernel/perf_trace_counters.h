/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM perf_trace_counters

#if !defined(_PERF_TRACE_COUNTERS_H) || defined(TRACE_HEADER_MULTI_READ)
#define _PERF_TRACE_COUNTERS_H

#include <linux/perf/pmu_trace.h>
#include <linux/sched.h>
#include <linux/tracepoint.h>

extern struct pmu_trace_consumer ptc_slices;

void ptc_checkpoint(u64 *totals);

/*
 * The fields up to ctr5, and the text, are those that tools know from
 * Qualcomm's kernels. Perfetto reads prev_pid, prev_comm, cyc and inst, and
 * drops a field whose width or sign is not what it expects.
 */
TRACE_EVENT(sched_switch_with_ctrs,

	TP_PROTO(struct task_struct *prev, struct task_struct *next,
		 const struct pmu_trace_slice *slice),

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
		/* A copy cannot alias the record, so its words can move in pairs. */
		const struct pmu_trace_slice copy = *slice;

		__entry->old_pid	= prev->pid;
		__entry->new_pid	= next->pid;
		__entry->cctr		= copy.count[PMU_TRACE_CYCLES];
		__entry->ctr0		= copy.count[0];
		__entry->ctr1		= copy.count[1];
		__entry->ctr2		= copy.count[2];
		__entry->ctr3		= copy.count[3];
		__entry->ctr4		= copy.count[4];
		__entry->ctr5		= copy.count[5];
		__entry->prev_pid	= __entry->old_pid;
		__entry->prev_tgid	= prev->tgid;
		memcpy(__entry->prev_comm, prev->comm, TASK_COMM_LEN);
		__entry->cyc		= copy.count[PMU_TRACE_CYCLES];
		__entry->inst		= copy.inst < 0 ? 0 : slice->count[copy.inst];
		__entry->counted	= copy.counted;
		__entry->ns		= copy.ns;
	),

	TP_printk("prev_pid=%d, next_pid=%d, CCNTR: %u, CTR0: %u, CTR1: %u, CTR2: %u, CTR3: %u, CTR4: %u, CTR5: %u",
		  __entry->old_pid, __entry->new_pid, __entry->cctr,
		  __entry->ctr0, __entry->ctr1, __entry->ctr2,
		  __entry->ctr3, __entry->ctr4, __entry->ctr5)
);

TRACE_EVENT(sched_switch_ctrs_cfg,

	TP_PROTO(int cpu, const struct pmu_trace_layout *layout, bool *taken),

	TP_ARGS(cpu, layout, taken),

	TP_STRUCT__entry(
		__field(int,	cpu)
		__field(u32,	ctr0)
		__field(u32,	ctr1)
		__field(u32,	ctr2)
		__field(u32,	ctr3)
		__field(u32,	ctr4)
		__field(u32,	ctr5)
		__field(u32,	counted)
		__string(names,	layout->names)
	),

	TP_fast_assign(
		__entry->cpu		= cpu;
		__entry->ctr0		= layout->number[0];
		__entry->ctr1		= layout->number[1];
		__entry->ctr2		= layout->number[2];
		__entry->ctr3		= layout->number[3];
		__entry->ctr4		= layout->number[4];
		__entry->ctr5		= layout->number[5];
		__entry->counted	= layout->live;
		__assign_str(names);

		/*
		 * Recorders enable events before they turn tracing on, and
		 * set_event_pid drops what is written while another task runs.
		 * Nothing but getting this far tells that neither happened.
		 */
		*taken = true;
	),

	TP_printk("cpu=%d CTR0=%u CTR1=%u CTR2=%u CTR3=%u CTR4=%u CTR5=%u counted=0x%x names=%s",
		  __entry->cpu, __entry->ctr0, __entry->ctr1, __entry->ctr2,
		  __entry->ctr3, __entry->ctr4, __entry->ctr5,
		  __entry->counted, __get_str(names))
);

#endif /* _PERF_TRACE_COUNTERS_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE perf_trace_counters
#include <trace/define_pmu_trace.h>
