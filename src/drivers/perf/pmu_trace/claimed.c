// SPDX-License-Identifier: GPL-2.0
/*
 * The source that claims counters of its own from perf: a pinned per-CPU event
 * for cycles, and one for each item of the list.
 */

#include <linux/cpumask.h>

#include "cpu.h"
#include "error.h"
#include "pmu.h"
#include "seam.h"

/**
 * struct claimed_cpu - one CPU's counters
 * @events:	each column's counter, if we hold one
 * @states:	how each column's claim went
 */
struct claimed_cpu {
	struct perf_event *events[PMU_TRACE_COLUMNS];
	enum pmu_trace_state states[PMU_TRACE_COLUMNS];
};

static DEFINE_PER_CPU(struct claimed_cpu, claimed_cpus);

static enum pmu_trace_state pin_counter(struct pmu_trace_cpu *pc, unsigned int column,
					u32 number, char mode)
{
	struct perf_event_attr attr = {
		.type		= pc->pmu->pmu.type,
		.size		= sizeof(attr),
		.config		= number,
		.pinned		= 1,
		.exclude_user	= mode == 'k',
		.exclude_kernel	= mode == 'u',
		.exclude_hv	= !!mode,
	};
	struct perf_event *event = pmu_trace_create_counter(&attr, smp_processor_id());

	pc->layout.number[column] = number;
	if (IS_ERR(event))
		return STATE_FAILED;

	/* On a full PMU the event is created all the same, in error. */
	if (READ_ONCE(event->state) != PERF_EVENT_STATE_ACTIVE) {
		perf_event_release_kernel(event);
		return STATE_NO_FREE_COUNTER;
	}

	this_cpu_ptr(&claimed_cpus)->events[column] = event;
	pc->layout.live |= pmu_trace_bit(column);
	pmu_trace_direct_add(&pc->direct, column, event);
	return STATE_COUNTING;
}

/* ARMv7's generic cycles take only the cycle counter; cpu_cycles takes any other. */
static enum pmu_trace_state pin_cycles_elsewhere(struct pmu_trace_cpu *pc, unsigned int column,
						 char mode)
{
	int number = pmu_trace_pmu_named_event(pc->pmu, "cpu_cycles");

	if (number < 0 || number == pc->layout.number[column])
		return STATE_NO_FREE_COUNTER;

	return pin_counter(pc, column, number, mode);
}

static enum pmu_trace_state why_no_number(int err)
{
	if (err == -ENXIO)
		return STATE_OTHER_CLUSTER;

	return err == -ENOMEM ? STATE_FAILED : STATE_UNSUPPORTED;
}

static enum pmu_trace_state claim_item(struct pmu_trace_cpu *pc, unsigned int column,
				       const struct pmu_trace_item *item)
{
	enum pmu_trace_state state;
	int number;

	if (!pc->pmu)
		return STATE_NO_PMU;

	number = pmu_trace_item_number(item, pc->pmu);
	if (number < 0)
		return why_no_number(number);

	state = pin_counter(pc, column, number, item->mode);
	if (state == STATE_NO_FREE_COUNTER &&
	    number == pmu_trace_pmu_generic_event(pc->pmu, PERF_COUNT_HW_CPU_CYCLES))
		return pin_cycles_elsewhere(pc, column, item->mode);

	if (state == STATE_COUNTING && !item->mode && pc->layout.inst == PMU_TRACE_NO_COLUMN &&
	    number == pmu_trace_pmu_generic_event(pc->pmu, PERF_COUNT_HW_INSTRUCTIONS))
		pc->layout.inst = column;

	return state;
}

static void claimed_start(struct pmu_trace_cpu *pc, const struct pmu_trace_list *list)
{
	struct claimed_cpu *cc = this_cpu_ptr(&claimed_cpus);
	unsigned int n;

	*cc = (struct claimed_cpu){ };
	cc->states[PMU_TRACE_CYCLES] = claim_item(pc, PMU_TRACE_CYCLES, &pmu_trace_cycles_item);
	for (n = 0; n < list->nr_items; n++)
		cc->states[n] = claim_item(pc, n, &list->items[n]);
}

static void claimed_stop(void)
{
	struct claimed_cpu *cc = this_cpu_ptr(&claimed_cpus);
	unsigned int column;

	for (column = 0; column < PMU_TRACE_COLUMNS; column++) {
		if (cc->events[column])
			perf_event_release_kernel(cc->events[column]);
	}
}

static bool any_cpu_has_state(unsigned int column, enum pmu_trace_state state)
{
	unsigned int cpu;

	for_each_online_cpu(cpu) {
		if (per_cpu(claimed_cpus, cpu).states[column] == state)
			return true;
	}

	return false;
}

static int log_if_missing(const struct pmu_trace_list *list, unsigned int column)
{
	bool cycles = column == PMU_TRACE_CYCLES;
	size_t pos = cycles ? 0 : pmu_trace_list_item_pos(list, column);

	if (any_cpu_has_state(column, STATE_NO_FREE_COUNTER))
		return pmu_trace_log_error(cycles ? ERR_NO_CYCLES : ERR_NO_COUNTER,
					   list->names, pos);
	if (any_cpu_has_state(column, STATE_FAILED))
		return pmu_trace_log_error(ERR_REFUSED, list->names, pos);

	return 0;
}

static int claimed_check(const struct pmu_trace_list *list)
{
	int first = log_if_missing(list, PMU_TRACE_CYCLES);
	unsigned int n;

	for (n = 0; n < list->nr_items; n++) {
		int err = log_if_missing(list, n);

		first = first ?: err;
	}

	if (list->policy == PMU_TRACE_DEFAULT && any_cpu_has_state(PMU_TRACE_CYCLES, STATE_NO_PMU))
		pmu_trace_log_error(ERR_NO_PMU, list->names, 0);

	return first;
}

static void claimed_read(struct pmu_trace_cpu *pc, struct pmu_trace_reading *reading)
{
	struct claimed_cpu *cc = this_cpu_ptr(&claimed_cpus);
	unsigned int column;
	u64 total;

	for (column = 0; column < PMU_TRACE_COLUMNS; column++) {
		if (!(pc->layout.live & pmu_trace_bit(column)))
			continue;

		if (pmu_trace_direct_read(&pc->direct, column, &total) ||
		    pmu_trace_read_through_perf(cc->events[column], &total)) {
			pmu_trace_advance(reading, column, total);
			continue;
		}

		/* perf never puts back a pinned counter that it had to take off. */
		pc->layout.live &= ~pmu_trace_bit(column);
		pmu_trace_note_new_layout(pc);
	}
}

static void claimed_status(struct pmu_trace_cpu *pc, struct pmu_trace_status *status)
{
	struct claimed_cpu *cc = this_cpu_ptr(&claimed_cpus);
	struct perf_event *event = cc->events[status->column];

	status->state = cc->states[status->column];
	if (!event)
		return;

	status->number = pc->layout.number[status->column];
	status->direct = pc->direct.events[status->column];
	if (event->state != PERF_EVENT_STATE_ACTIVE)
		status->state = STATE_LOST;
}

const struct pmu_trace_source pmu_trace_claimed = {
	.start	= claimed_start,
	.stop	= claimed_stop,
	.check	= claimed_check,
	.read	= claimed_read,
	.status	= claimed_status,
};
