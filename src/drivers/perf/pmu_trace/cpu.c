// SPDX-License-Identifier: GPL-2.0
/*
 * Reading one CPU's columns.
 *
 * A column can have gaps: its counter may be lost, or its CPU go offline. The
 * core does not know when each consumer last read, so it numbers such events.
 * A reading keeps the number, its epoch, and the next read compares it.
 */

#include <linux/perf/arm_pmu.h>

#include "cpu.h"

/* 32 bits last this long at 4 cycles, or 16 other events, in a nanosecond. */
#define CYCLES_WRAP_NS	BIT_ULL(30)
#define EVENTS_WRAP_NS	BIT_ULL(28)

/* No event comes a thousand times a nanosecond, so its count fits 32 bits. */
static bool is_short(const struct pmu_trace_slice *slice)
{
	return !(slice->ns >> 22);
}

/* A zeroed reading is older than any epoch. */
DEFINE_PER_CPU(struct pmu_trace_cpu, pmu_trace_cpus) = { .epoch = 1 };

/* @column has missed some counts since the last read. */
void pmu_trace_note_gap(struct pmu_trace_cpu *pc, unsigned int column)
{
	pc->since[column] = ++pc->epoch;
}

void pmu_trace_note_new_layout(struct pmu_trace_cpu *pc)
{
	pc->layout.version = ++pc->epoch;
}

void pmu_trace_set_source(struct pmu_trace_cpu *pc, const struct pmu_trace_source *source)
{
	unsigned int column;

	pc->source = source;
	if (!source)
		pc->direct = (struct pmu_trace_direct){ };
	pmu_trace_note_new_layout(pc);
	for (column = 0; column < PMU_TRACE_COLUMNS; column++)
		pmu_trace_note_gap(pc, column);
}

/* With no overflow interrupt, nobody sees a counter wrap between two reads. */
static bool may_have_wrapped(struct arm_pmu *pmu, unsigned int column, u64 ns)
{
	return (pmu->pmu.capabilities & PERF_PMU_CAP_NO_INTERRUPT) &&
	       ns >= (column == PMU_TRACE_CYCLES ? CYCLES_WRAP_NS : EVENTS_WRAP_NS);
}

static bool counted_throughout(const struct pmu_trace_cpu *pc, unsigned int column,
			       const struct pmu_trace_reading *reading)
{
	return pc->source && (pc->layout.live & pmu_trace_bit(column)) &&
	       pc->epoch - pc->since[column] >= pc->epoch - reading->epoch &&
	       !may_have_wrapped(pc->pmu, column, reading->slice.ns);
}

static void check_each_column(const struct pmu_trace_cpu *pc, struct pmu_trace_reading *reading)
{
	struct pmu_trace_slice *slice = &reading->slice;
	unsigned int column;

	slice->counted = 0;
	for (column = 0; column < PMU_TRACE_COLUMNS; column++) {
		if (counted_throughout(pc, column, reading))
			slice->counted |= pmu_trace_bit(column);
		else
			slice->count[column] = 0;
	}
	slice->inst = pc->layout.inst;
	reading->epoch = pc->epoch;
}

static noinline bool read_from_source(struct pmu_trace_cpu *pc, struct pmu_trace_reading *reading)
{
	bool ordinary;

	if (pc->source)
		pc->source->read(pc, reading);

	ordinary = reading->epoch == pc->epoch && is_short(&reading->slice) &&
		   reading->slice.counted == pc->layout.live && pc->layout.live;
	if (!ordinary)
		check_each_column(pc, reading);

	/* Until the next change, the quick path may do if it reaches every column. */
	if (pc->layout.live && pc->direct.quick == pc->layout.live &&
	    reading->slice.counted == pc->layout.live)
		reading->quick_epoch = pc->epoch;

	return ordinary;
}

/* Register @missed has lost its counter. Takes back what came before, and starts again. */
static noinline bool read_after_move(struct pmu_trace_cpu *pc, struct pmu_trace_reading *reading,
				     unsigned int missed)
{
	unsigned int n, column;

	for (n = 0; n < missed; n++) {
		column = pc->direct.registers[n].column;
		if (pc->direct.in_use & BIT(n))
			reading->total[column] -= reading->slice.count[column];
	}
	pmu_trace_direct_locate(&pc->direct);
	pc->epoch++;

	return read_from_source(pc, reading);
}

static __always_inline bool read_if_there(struct pmu_trace_cpu *pc, unsigned long in_use,
					  unsigned int n, struct pmu_trace_reading *reading)
{
	struct perf_event *event;
	unsigned long column;

	if (n >= QUICK_REGISTERS || !(in_use & BIT(n)))
		return true;

	event = pc->direct.registers[n].event;
	column = pc->direct.registers[n].column;
	if (unlikely(event->hw.idx != quick_idx(n)))
		return false;

	pmu_trace_advance(reading, column, read_counter(event, quick_idx(n)));
	return true;
}

/* A register's number is part of the instruction, so a loop would need a jump table. */
static __always_inline bool read_quickly(struct pmu_trace_cpu *pc,
					 struct pmu_trace_reading *reading)
{
	unsigned long in_use = pc->direct.in_use;

	if (!read_if_there(pc, in_use, 0, reading))
		return read_after_move(pc, reading, 0);
	if (in_use & GENMASK(5, 1)) {
		if (!read_if_there(pc, in_use, 1, reading))
			return read_after_move(pc, reading, 1);
		if (!read_if_there(pc, in_use, 2, reading))
			return read_after_move(pc, reading, 2);
		if (!read_if_there(pc, in_use, 3, reading))
			return read_after_move(pc, reading, 3);
		if (!read_if_there(pc, in_use, 4, reading))
			return read_after_move(pc, reading, 4);
		if (!read_if_there(pc, in_use, 5, reading))
			return read_after_move(pc, reading, 5);
	}
	if (!read_if_there(pc, in_use, QUICK_CYCLES, reading))
		return read_after_move(pc, reading, QUICK_CYCLES);
	if (!read_if_there(pc, in_use, QUICK_INSTRUCTIONS, reading))
		return read_after_move(pc, reading, QUICK_INSTRUCTIONS);

	return true;
}

/* All of pmu_trace_read() but the clock. */
bool __pmu_trace_read(struct pmu_trace_reading *reading)
{
	struct pmu_trace_cpu *pc = this_cpu_ptr(&pmu_trace_cpus);

	if (likely(reading->quick_epoch == pc->epoch && is_short(&reading->slice)))
		return read_quickly(pc, reading);

	return read_from_source(pc, reading);
}

/* This CPU's, for a consumer that is started on it. A read may change it. */
const struct pmu_trace_layout *pmu_trace_layout(void)
{
	return &this_cpu_ptr(&pmu_trace_cpus)->layout;
}
