// SPDX-License-Identifier: GPL-2.0
/*
 * Performance counters as trace events: reading the registers directly.
 *
 * A counter's value is perf's count plus what the register has gained since
 * perf last looked. User space makes the same sum from perf's mmap page. It
 * changes nothing, in perf or in the PMU, and costs a fraction of a call into
 * the driver. Whatever this file does not know is left to perf.
 */

#include <linux/moduleparam.h>
#include <asm/perf_trace_regs.h>

#include "perf_trace.h"

/* Far more than a counter gains in three reads, and less than a wrap. */
#define MAX_GAIN_IN_CHECK	BIT(28)

static bool direct = true;

#undef MODULE_PARAM_PREFIX
#define MODULE_PARAM_PREFIX "perf_trace_counters."
module_param(direct, bool, 0644);
MODULE_PARM_DESC(direct, "Read the counters' registers, and not through perf");

static __always_inline int usual_idx(unsigned int column)
{
	return column == PTC_CYCLES ? PTC_IDX_CYCLES : PTC_IDX(column);
}

static __always_inline u32 read_register(int idx)
{
	if (idx == PTC_IDX_CYCLES)
		return ptc_read_cycle_register();

	return ptc_read_event_register(idx - PTC_IDX(0));
}

/*
 * The overflow interrupt may be a pseudo-NMI, and reload the register half way
 * through. It always moves the count. It need not move prev_count, which two
 * reloads can leave as it was.
 */
static __always_inline u64 read_counter(struct perf_event *event, int idx)
{
	u64 count;
	u32 gain;

	do {
		count = local64_read(&event->count);
		gain = -local64_read(&event->hw.prev_count);
		barrier();
		gain += read_register(idx);
		barrier();
	} while (unlikely(local64_read(&event->count) != count));

	return count + gain;
}

/* An event that perf has taken off the PMU has an index of -1. */
static bool read_any_counter(struct perf_event *event, u64 *reading)
{
	int idx = event->hw.idx;

	if (idx < 0 || idx > PTC_LAST_KNOWN_IDX)
		return false;

	*reading = read_counter(event, idx);
	return true;
}

/* Finishes for ptc_direct_read(), from @column on. */
static noinline u32 read_moved_columns(struct ptc_cpu *pc, unsigned int column)
{
	u32 done = pc->direct;
	u64 reading;

	for (; column < PTC_COLUMNS; column++) {
		if (!(done & ptc_bit(column)))
			continue;

		if (read_any_counter(pc->counters[column].event, &reading))
			ptc_advance(pc, column, reading);
		else
			done &= ~ptc_bit(column);
	}

	return done;
}

/*
 * The register's number is part of the instruction that reads it. Unless other
 * users were there first, column n is in counter n, and needs no jump table.
 * hw.idx changes as they come and go, so it is checked every time.
 */
static __always_inline bool read_usual_column(struct ptc_cpu *pc, u32 columns, unsigned int column)
{
	struct perf_event *event;

	if (!(columns & ptc_bit(column)))
		return true;

	event = pc->counters[column].event;
	if (unlikely(event->hw.idx != usual_idx(column)))
		return false;

	ptc_advance(pc, column, read_counter(event, usual_idx(column)));
	return true;
}

/* Fills in what it can of the closing slice, and returns those columns. */
u32 ptc_direct_read(struct ptc_cpu *pc)
{
	u32 columns = pc->direct;

	if (!read_usual_column(pc, columns, 0))
		return read_moved_columns(pc, 0);
	if (!read_usual_column(pc, columns, 1))
		return read_moved_columns(pc, 1);
	if (!read_usual_column(pc, columns, 2))
		return read_moved_columns(pc, 2);
	if (!read_usual_column(pc, columns, 3))
		return read_moved_columns(pc, 3);
	if (!read_usual_column(pc, columns, 4))
		return read_moved_columns(pc, 4);
	if (!read_usual_column(pc, columns, 5))
		return read_moved_columns(pc, 5);
	if (!read_usual_column(pc, columns, PTC_CYCLES))
		return read_moved_columns(pc, PTC_CYCLES);

	return columns;
}

/* A vendor's driver may number or program its counters in some other way. */
static bool agrees_with_perf(struct perf_event *event)
{
	u64 before, by_perf, after;

	if (!read_any_counter(event, &before) ||
	    perf_event_read_local(event, &by_perf, NULL, NULL) ||
	    !read_any_counter(event, &after))
		return false;

	return before <= by_perf && by_perf <= after && after - before < MAX_GAIN_IN_CHECK;
}

/* @event is active on this CPU, and interrupts are off. */
bool ptc_direct_usable(struct perf_event *event)
{
	if (!READ_ONCE(direct) || !ptc_has_architected_registers(to_arm_pmu(event->pmu)->name))
		return false;

	/* Without the interrupt, only perf's reads keep its count moving. */
	if (event->pmu->capabilities & PERF_PMU_CAP_NO_INTERRUPT)
		return false;

	/* We never ask for 64 bits, which may be two registers chained. */
	if (event->hw.flags & ARMPMU_EVT_64BIT)
		return false;

	return agrees_with_perf(event);
}
