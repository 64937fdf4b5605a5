// SPDX-License-Identifier: GPL-2.0
/*
 * Performance counters as trace events: slices and their records.
 *
 * A slice is what one task counted on one CPU, up to a context switch or a
 * checkpoint. Each starts from the very readings that ended the one before,
 * so a task's records add up to exactly what it counted.
 *
 *   "counters" file -> list of events -> pinned per-CPU perf counters
 *                                              |
 *        sched_switch, marker, flush -> close_slice() -> trace record
 *
 * perf owns the PMU. Nothing here stops, resets or programs it, which keeps
 * overflow, power-down, KVM and every other perf user working.
 *
 * A slice is closed once, ahead of the tracepoint. TP_fast_assign() could not
 * do that: it runs once for each consumer, and not at all for some records.
 *
 * See Documentation/trace/perf-trace-counters.rst for the user's view.
 */

#include <linux/capability.h>
#include <linux/math64.h>
#include <linux/perf_event.h>
#include <linux/sched/clock.h>
#include <linux/smp.h>
#include <trace/events/sched.h>

#include "perf_trace.h"

/* Set at compile time, since trace_event= acts before any initcall. */
#define trace_event_reg ptc_event_reg
#define CREATE_TRACE_POINTS
#include "perf_trace_counters.h"
#undef trace_event_reg

/* Bounds the time that one slice can keep interrupts off. */
#define MAX_RECORDS_PER_SLICE	1024

/* 32 bits last this long at 4 cycles, or 16 other events, in a nanosecond. */
#define CYCLES_WRAP_NS		BIT_ULL(30)
#define EVENTS_WRAP_NS		BIT_ULL(28)

/* No event comes a thousand times a nanosecond, so these fit one record. */
#define SHORT_SLICE_NS		BIT_ULL(22)

DEFINE_PER_CPU_ALIGNED(struct ptc_cpu, ptc_cpus);

static void record_cfg(struct ptc_cpu *pc)
{
	if (pc->list && trace_sched_switch_ctrs_cfg_enabled())
		trace_sched_switch_ctrs_cfg(smp_processor_id(), &pc->cfg);
	else
		pc->cfg.due_in = PTC_CFG_PERIOD;
}

static void read_through_perf(struct ptc_cpu *pc, u32 columns)
{
	unsigned int column;
	u64 reading;

	for (column = 0; column < PTC_COLUMNS; column++) {
		if (!(columns & ptc_bit(column)))
			continue;

		if (!perf_event_read_local(pc->counters[column].event, &reading, NULL, NULL)) {
			ptc_advance(pc, column, reading);
			continue;
		}

		/* perf never puts back a pinned counter that it had to take off. */
		pc->slice.count[column] = 0;
		pc->cfg.live &= ~ptc_bit(column);
		pc->direct &= ~ptc_bit(column);
		pc->cfg.due_in = 0;
	}

	pc->slice.counted = pc->cfg.live;
}

/* With no overflow interrupt, nobody sees a counter wrap between two reads. */
static void drop_what_may_have_wrapped(struct ptc_slice *slice)
{
	unsigned int column;

	for (column = 0; column < PTC_COLUMNS; column++) {
		if (slice->ns < (column == PTC_CYCLES ? CYCLES_WRAP_NS : EVENTS_WRAP_NS))
			continue;

		slice->count[column] = 0;
		slice->counted &= ~ptc_bit(column);
	}
}

static u64 records_needed(const struct ptc_slice *slice)
{
	u64 largest = slice->ns;
	unsigned int column;

	for (column = 0; column < PTC_COLUMNS; column++)
		largest = max(largest, slice->count[column]);

	return largest <= U32_MAX ? 1 : div_u64(largest - 1, U32_MAX) + 1;
}

static u64 take_share(u64 *rest, u32 shares)
{
	u64 share = div_u64(*rest, shares);

	*rest -= share;
	return share;
}

/* All but the last of the records are checkpoints. */
static noinline void record_in_parts(const struct ptc_slice *slice, u64 records,
				     struct task_struct *prev, struct task_struct *next)
{
	struct ptc_slice rest = *slice, part = *slice;
	unsigned int column;

	if (records > MAX_RECORDS_PER_SLICE) {
		rest = (struct ptc_slice){ .ns = min_t(u64, slice->ns, U32_MAX) };
		records = 1;
	}

	for (; records > 1; records--) {
		part.ns = take_share(&rest.ns, records);
		for (column = 0; column < PTC_COLUMNS; column++)
			part.count[column] = take_share(&rest.count[column], records);
		trace_sched_switch_with_ctrs(prev, prev, &part);
	}

	trace_sched_switch_with_ctrs(prev, next, &rest);
}

/* Takes over from close_slice(), which has read the columns in @done. */
static noinline void finish_slice(struct ptc_cpu *pc, u32 done, struct task_struct *prev,
				  struct task_struct *next)
{
	u32 was_live = pc->cfg.live;
	u64 records;

	if (pc->pmu && pc->list->policy == PTC_PASSIVE)
		ptc_passive_read(pc);
	else
		read_through_perf(pc, was_live & ~done);

	if (!pc->cfg.due_in)
		record_cfg(pc);
	if (!was_live && !pc->cfg.live)
		return;
	if (pc->cfg.due_in)
		pc->cfg.due_in--;

	if (pc->pmu->pmu.capabilities & PERF_PMU_CAP_NO_INTERRUPT)
		drop_what_may_have_wrapped(&pc->slice);

	records = records_needed(&pc->slice);
	if (records == 1)
		trace_sched_switch_with_ctrs(prev, next, &pc->slice);
	else
		record_in_parts(&pc->slice, records, prev, next);
}

/*
 * Runs in every context switch, with interrupts off. Returns a slice for the
 * caller to record, or NULL if it was out of the ordinary and has been seen to.
 */
static __always_inline struct ptc_slice *close_slice(struct task_struct *prev,
						     struct task_struct *next)
{
	u64 now = local_clock_noinstr();
	struct ptc_cpu *pc = this_cpu_ptr(&ptc_cpus);
	u32 done;

	pc->slice.ns = now - pc->slice_start;
	pc->slice_start = now;
	done = ptc_direct_read(pc);

	if (unlikely(!done || done != pc->cfg.live || !pc->cfg.due_in ||
		     pc->slice.ns >= SHORT_SLICE_NS)) {
		finish_slice(pc, done, prev, next);
		return NULL;
	}

	pc->cfg.due_in--;
	return &pc->slice;
}

static void ptc_sched_switch(void *unused, bool preempt, struct task_struct *prev,
			     struct task_struct *next, unsigned int prev_state)
{
	struct ptc_slice *slice = close_slice(prev, next);

	/*
	 * All tracepoints share one read-side lock, which sched_switch holds for
	 * us. Taking it again would cost as much as reading two counters.
	 */
	if (slice)
		__traceiter_sched_switch_with_ctrs(NULL, prev, next, slice);
}

/* The default priority runs between the two probes that set_event_pid adds. */
int ptc_attach_probe(void)
{
	return register_trace_sched_switch(ptc_sched_switch, NULL);
}

void ptc_detach_probe(void)
{
	unregister_trace_sched_switch(ptc_sched_switch, NULL);
}

/* Closes this CPU's slice, and lets the task run on. */
void ptc_checkpoint(void)
{
	struct ptc_slice *slice;

	lockdep_assert_irqs_disabled();
	slice = close_slice(current, current);
	if (slice)
		trace_sched_switch_with_ctrs(current, current, slice);
}

static void flush_this_cpu(void *unused)
{
	__this_cpu_write(ptc_cpus.cfg.due_in, 0);
	ptc_checkpoint();
}

void ptc_flush(void)
{
	on_each_cpu(flush_this_cpu, NULL, true);
}

static void announce_this_cpu(void *unused)
{
	struct ptc_cpu *pc = this_cpu_ptr(&ptc_cpus);

	pc->cfg.due_in = 0;
	record_cfg(pc);
}

/* A new user of sched_switch_ctrs_cfg is owed a record from each CPU. */
static void greet_cfg_user(enum trace_reg type, void *data)
{
	struct perf_event *event = data;

	/* trace_event= comes while interrupts are off, and no CPU is counting yet. */
	if (type == TRACE_REG_REGISTER && !early_boot_irqs_disabled)
		on_each_cpu(announce_this_cpu, NULL, true);

	/* A perf event hears nothing until it is first scheduled in. */
	if (type == TRACE_REG_PERF_ADD && !event->total_time_running)
		__this_cpu_write(ptc_cpus.cfg.due_in, 0);
}

/*
 * Every user of our events comes and goes through here, under event_mutex. A
 * tracepoint's regfunc would not do: it runs under tracepoints_mutex, and so
 * cannot attach a probe.
 */
int ptc_event_reg(struct trace_event_call *call, enum trace_reg type, void *data)
{
	bool coming = type == TRACE_REG_REGISTER || type == TRACE_REG_PERF_REGISTER;
	bool going = type == TRACE_REG_UNREGISTER || type == TRACE_REG_PERF_UNREGISTER;
	int err = coming ? ptc_get() : 0;

	if (err)
		return err;

	err = trace_event_reg(call, type, data);
	if (going || (coming && err))
		ptc_put();
	if (!err && call == &event_sched_switch_ctrs_cfg)
		greet_cfg_user(type, data);

	return err;
}

/*
 * perf lets anybody count a tracepoint's hits, which here would claim counters
 * on every CPU. An inherited event was checked when its parent was opened.
 */
int ptc_perf_permission(struct perf_event *event)
{
	return event->parent || perfmon_capable() ? 0 : -EPERM;
}
