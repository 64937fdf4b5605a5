// SPDX-License-Identifier: GPL-2.0
/*
 * Performance counters as trace events: reporting other users' counters.
 *
 * Column n follows hardware counter n. Its owner can close, stop, move or reset
 * it at any time and we are not told, so a column is counted only if both ends
 * of the slice prove that none of this happened.
 *
 * An event cannot go away while it sits in a counter of this CPU and interrupts
 * are off. No pointer to one is kept beyond that.
 */

#include <linux/kernel.h>
#include <linux/string.h>

#include "perf_trace.h"

/**
 * struct sighting - somebody's event, as a slice's end found it
 * @id:		which event; 0 for none
 * @time_off:	grows whenever it is disabled or multiplexed out, and only then
 * @overflow_at: the count at its next overflow, which falls only in a reset
 * @mode:	as in struct ptc_item
 */
struct sighting {
	u64 id;
	u64 time_off;
	u64 overflow_at;
	char mode;
};

struct passive_cpu {
	struct sighting seen[PTC_COLUMNS];
	char names[PTC_MAX_ITEMS * PTC_PASSIVE_NAME_SIZE];
	int cycles_numbers[2];
	int instructions_number;
};

static DEFINE_PER_CPU(struct passive_cpu, passive_cpus);

/* Runs on the CPU before it starts, to look up what needs a sleep. */
void ptc_passive_prepare(struct arm_pmu *pmu)
{
	*this_cpu_ptr(&passive_cpus) = (struct passive_cpu){
		.names = "-,-,-,-,-,-",
		.cycles_numbers = {
			ptc_pmu_generic_event(pmu, PERF_COUNT_HW_CPU_CYCLES),
			ptc_pmu_named_event(pmu, "cpu_cycles"),
		},
		.instructions_number = ptc_pmu_generic_event(pmu, PERF_COUNT_HW_INSTRUCTIONS),
	};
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

static struct perf_event *event_in_column(struct arm_pmu *pmu, unsigned int column)
{
	struct perf_event *event;
	unsigned int n;

	if (column != PTC_CYCLES)
		return event_in_counter(pmu, PTC_IDX(column));

	/* Some cores leave the cycle counter alone, and a task may be using it. */
	event = event_in_counter(pmu, PTC_IDX_CYCLES);
	for (n = 0; !counts_all_cycles(event); n++) {
		if (n == PTC_MAX_ITEMS)
			return NULL;
		event = event_in_counter(pmu, PTC_IDX(n));
	}

	return event;
}

static bool ran_undisturbed(const struct sighting *then, const struct sighting *now)
{
	return now->id == then->id && now->time_off == then->time_off &&
	       (s64)(now->overflow_at - then->overflow_at) >= 0;
}

/* Returns whether the column now follows another event than before, or none. */
static bool read_column(struct ptc_cpu *pc, unsigned int column, struct sighting *then)
{
	struct perf_event *event = event_in_column(pc->pmu, column);
	struct sighting now = { };
	u64 reading = 0;
	bool changed;

	if (event) {
		/* perf_event_read_local() refuses what "perf stat -a" opens. */
		event->pmu->read(event);
		reading = local64_read(&event->count);
		now.id = event->id;
		now.time_off = event->tstamp - event->total_time_running;
		now.overflow_at = reading + local64_read(&event->hw.period_left);
		now.mode = mode_of(event);
		pc->cfg.live |= ptc_bit(column);
	}

	if (event && ran_undisturbed(then, &now) && reading >= pc->counters[column].reading) {
		ptc_advance(pc, column, reading);
		pc->slice.counted |= ptc_bit(column);
	} else {
		ptc_restart(pc, column, reading);
	}

	changed = now.id != then->id;
	if (changed)
		pc->cfg.number[column] = event ? number_of(event) : 0;
	*then = now;

	return changed;
}

static void format_name(char *name, u32 number, char mode)
{
	snprintf(name, PTC_PASSIVE_NAME_SIZE, mode ? "r%x:%c" : "r%x", number, mode);
}

static void describe_columns(struct ptc_cpu *pc, struct passive_cpu *passive)
{
	unsigned int n;

	passive->names[0] = '\0';
	pc->slice.inst = PTC_NO_COLUMN;
	pc->cfg.due_in = 0;

	for (n = 0; n < PTC_MAX_ITEMS; n++) {
		const struct sighting *seen = &passive->seen[n];
		char name[PTC_PASSIVE_NAME_SIZE] = "-";

		if (seen->id)
			format_name(name, pc->cfg.number[n], seen->mode);
		if (n)
			strlcat(passive->names, ",", sizeof(passive->names));
		strlcat(passive->names, name, sizeof(passive->names));

		if (seen->id && !seen->mode && pc->slice.inst == PTC_NO_COLUMN &&
		    pc->cfg.number[n] == passive->instructions_number)
			pc->slice.inst = n;
	}
}

/* Fills in the closing slice's counts, and keeps pc->cfg true. */
void ptc_passive_read(struct ptc_cpu *pc)
{
	struct passive_cpu *passive = this_cpu_ptr(&passive_cpus);
	unsigned int column;
	bool changed = false;

	pc->slice.counted = 0;
	pc->cfg.live = 0;
	pc->cfg.names = passive->names;

	for (column = 0; column < PTC_COLUMNS; column++)
		changed |= read_column(pc, column, &passive->seen[column]);

	if (changed)
		describe_columns(pc, passive);
}

void ptc_passive_status(struct ptc_cpu *pc, struct ptc_status *status)
{
	struct perf_event *event = event_in_column(pc->pmu, status->column);

	status->state = event ? PTC_COUNTING : PTC_UNUSED;
	if (event) {
		status->number = number_of(event);
		format_name(status->name, status->number, mode_of(event));
	}
}
