// SPDX-License-Identifier: GPL-2.0
/*
 * The source that claims nothing, and reports other users' counters.
 *
 * Column n follows hardware counter n. Its owner can close, stop, move or reset
 * it at any time and we are not told, so a column has a gap unless two reads in
 * a row prove that none of this happened.
 *
 * An event cannot go away while it sits in a counter of this CPU and interrupts
 * are off. No pointer to one is kept beyond that.
 */

#include <linux/kernel.h>
#include <linux/string.h>

#include "cpu.h"
#include "pmu.h"

/**
 * struct snapshot - another user's event, as a read found it
 * @id:		which event; 0 for none
 * @count:	its count
 * @time_off:	grows whenever it is disabled or multiplexed out, and only then
 * @overflow_at: the count at its next overflow, which falls only in a reset
 * @mode:	as in struct pmu_trace_item
 */
struct snapshot {
	u64 id;
	u64 count;
	u64 time_off;
	u64 overflow_at;
	char mode;
};

/* @totals has what each column gained outside its gaps. */
struct passive_cpu {
	struct snapshot last[PMU_TRACE_COLUMNS];
	u64 totals[PMU_TRACE_COLUMNS];
	char names[PMU_TRACE_MAX_ITEMS * PMU_TRACE_NUMBER_NAME_SIZE];
	int cycles_numbers[2];
	int instructions_number;
};

static DEFINE_PER_CPU(struct passive_cpu, passive_cpus);

static void passive_start(struct pmu_trace_cpu *pc, const struct pmu_trace_list *list)
{
	struct passive_cpu *passive = this_cpu_ptr(&passive_cpus);

	if (!pc->pmu)
		return;

	*passive = (struct passive_cpu){
		.names = "-,-,-,-,-,-",
		.cycles_numbers = {
			pmu_trace_pmu_generic_event(pc->pmu, PERF_COUNT_HW_CPU_CYCLES),
			pmu_trace_pmu_named_event(pc->pmu, "cpu_cycles"),
		},
		.instructions_number =
			pmu_trace_pmu_generic_event(pc->pmu, PERF_COUNT_HW_INSTRUCTIONS),
	};
	pc->layout.names = passive->names;
}

static bool is_cpu_wide(struct perf_event *event)
{
#ifdef CONFIG_CGROUP_PERF
	if (event->cgrp)
		return false;
#endif
	return !(event->attach_state & PERF_ATTACH_TASK);
}

static char mode_of(struct perf_event *event)
{
	if (event->attr.exclude_kernel)
		return 'u';

	return event->attr.exclude_user ? 'k' : 0;
}

static int number_of(struct perf_event *event)
{
	return to_arm_pmu(event->pmu)->map_event(event);
}

static struct perf_event *event_in_counter(struct arm_pmu *pmu, int idx)
{
	struct perf_event *event = this_cpu_ptr(pmu->hw_events)->events[idx];

	if (!event || !is_cpu_wide(event) || event->attr.exclude_host)
		return NULL;

	return event->hw.state & PERF_HES_STOPPED ? NULL : event;
}

static bool counts_all_cycles(struct perf_event *event)
{
	const int *numbers = this_cpu_ptr(&passive_cpus)->cycles_numbers;
	int number;

	if (!event || mode_of(event))
		return false;

	number = number_of(event);
	return number == numbers[0] || number == numbers[1];
}

/* Some cores leave the cycle counter alone, and a task may be using it. */
static struct perf_event *find_cycles(struct arm_pmu *pmu)
{
	struct perf_event *event = event_in_counter(pmu, PMU_TRACE_IDX_CYCLES);
	unsigned int n;

	for (n = 0; !counts_all_cycles(event); n++) {
		if (n == PMU_TRACE_MAX_ITEMS)
			return NULL;
		event = event_in_counter(pmu, PMU_TRACE_IDX(n));
	}

	return event;
}

/* The fixed instruction counter has no column. It takes a free one, or the last. */
static void add_fixed_instructions(struct arm_pmu *pmu, struct perf_event **events)
{
	struct perf_event *event = event_in_counter(pmu, PMU_TRACE_IDX_INSTRUCTIONS);
	unsigned int n = 0;

	if (!event)
		return;

	while (events[n] && n < PMU_TRACE_MAX_ITEMS - 1)
		n++;
	events[n] = event;
}

/* Fills in the event for each column, or NULL. */
static void find_events(struct arm_pmu *pmu, struct perf_event **events)
{
	unsigned int n;

	for (n = 0; n < PMU_TRACE_MAX_ITEMS; n++)
		events[n] = event_in_counter(pmu, PMU_TRACE_IDX(n));
	events[PMU_TRACE_CYCLES] = find_cycles(pmu);

	if (PMU_TRACE_HAS_IDX_INSTRUCTIONS)
		add_fixed_instructions(pmu, events);
}

static void take_snapshot(struct snapshot *now, struct perf_event *event)
{
	/* perf_event_read_local() refuses what "perf stat -a" opens. */
	event->pmu->read(event);
	now->id = event->id;
	now->count = local64_read(&event->count);
	now->time_off = event->tstamp - event->total_time_running;
	now->overflow_at = now->count + local64_read(&event->hw.period_left);
	now->mode = mode_of(event);
}

static bool ran_undisturbed(const struct snapshot *last, const struct snapshot *now)
{
	return now->id == last->id && now->time_off == last->time_off &&
	       now->count >= last->count && (s64)(now->overflow_at - last->overflow_at) >= 0;
}

/* Returns whether the column now follows another event than before, or none. */
static bool follow(struct pmu_trace_cpu *pc, unsigned int column, struct perf_event *event)
{
	struct passive_cpu *passive = this_cpu_ptr(&passive_cpus);
	struct snapshot *last = &passive->last[column], now = { };
	bool changed;

	if (event)
		take_snapshot(&now, event);

	if (ran_undisturbed(last, &now))
		passive->totals[column] += now.count - last->count;
	else
		pmu_trace_note_gap(pc, column);

	changed = now.id != last->id;
	if (changed)
		pc->layout.number[column] = event ? number_of(event) : 0;
	*last = now;

	return changed;
}

static void format_name(char *name, u32 number, char mode)
{
	snprintf(name, PMU_TRACE_NUMBER_NAME_SIZE, mode ? "r%x:%c" : "r%x", number, mode);
}

static void describe_columns(struct pmu_trace_layout *layout, struct passive_cpu *passive)
{
	unsigned int n;

	passive->names[0] = '\0';
	layout->inst = PMU_TRACE_NO_COLUMN;
	layout->live = passive->last[PMU_TRACE_CYCLES].id ? pmu_trace_bit(PMU_TRACE_CYCLES) : 0;

	for (n = 0; n < PMU_TRACE_MAX_ITEMS; n++) {
		const struct snapshot *last = &passive->last[n];
		char name[PMU_TRACE_NUMBER_NAME_SIZE] = "-";

		if (last->id) {
			format_name(name, layout->number[n], last->mode);
			layout->live |= pmu_trace_bit(n);
		}
		if (n)
			strlcat(passive->names, ",", sizeof(passive->names));
		strlcat(passive->names, name, sizeof(passive->names));

		if (last->id && !last->mode && layout->inst == PMU_TRACE_NO_COLUMN &&
		    layout->number[n] == passive->instructions_number)
			layout->inst = n;
	}
}

static void passive_read(struct pmu_trace_cpu *pc, struct pmu_trace_reading *reading)
{
	struct passive_cpu *passive = this_cpu_ptr(&passive_cpus);
	struct perf_event *events[PMU_TRACE_COLUMNS];
	unsigned int column;
	bool changed = false;

	if (!pc->pmu)
		return;

	find_events(pc->pmu, events);
	for (column = 0; column < PMU_TRACE_COLUMNS; column++) {
		changed |= follow(pc, column, events[column]);
		pmu_trace_advance(reading, column, passive->totals[column]);
	}

	if (changed) {
		describe_columns(&pc->layout, passive);
		pmu_trace_note_new_layout(pc);
	}
}

static void passive_status(struct pmu_trace_cpu *pc, struct pmu_trace_status *status)
{
	struct perf_event *events[PMU_TRACE_COLUMNS], *event;

	find_events(pc->pmu, events);
	event = events[status->column];
	status->state = event ? STATE_COUNTING : STATE_UNUSED;
	if (event) {
		status->number = number_of(event);
		format_name(status->name, status->number, mode_of(event));
	}
}

const struct pmu_trace_source pmu_trace_passive = {
	.start	= passive_start,
	.read	= passive_read,
	.status	= passive_status,
};
