/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the PMU tracer's core offers to the consumers that turn its counts into
 * trace events. drivers/perf/pmu_trace/main.c has the design.
 */
#ifndef _LINUX_PERF_PMU_TRACE_H
#define _LINUX_PERF_PMU_TRACE_H

#include <linux/bits.h>
#include <linux/fs.h>
#include <linux/list.h>
#include <linux/sched/clock.h>
#include <linux/trace_events.h>

/* Columns 0 to 5 hold the events of the user's list. */
#define PMU_TRACE_MAX_ITEMS	6
#define PMU_TRACE_CYCLES	PMU_TRACE_MAX_ITEMS
#define PMU_TRACE_COLUMNS	(PMU_TRACE_CYCLES + 1)
#define PMU_TRACE_NO_COLUMN	(-1)

/* A column's bit in every mask of columns, those in trace records too. */
static inline u32 pmu_trace_bit(unsigned int column)
{
	return BIT(column == PMU_TRACE_CYCLES ? 31 : column);
}

/**
 * struct pmu_trace_layout - what a CPU's columns mean
 * @number:	the PMU's event number for each column, or 0
 * @names:	the names of columns 0 onwards, comma-separated
 * @live:	the columns that are counting
 * @inst:	the first column with all instructions, or PMU_TRACE_NO_COLUMN
 * @version:	changes whenever any of the above does
 */
struct pmu_trace_layout {
	u32 number[PMU_TRACE_COLUMNS];
	const char *names;
	u32 live;
	int inst;
	u32 version;
};

/**
 * struct pmu_trace_slice - what a CPU counted between two reads
 * @count:	for each column; 0 unless it is in @counted
 * @ns:		the time between them
 * @counted:	the columns that counted throughout
 * @inst:	as in the layout
 */
struct pmu_trace_slice {
	u64 count[PMU_TRACE_COLUMNS];
	u64 ns;
	u32 counted;
	int inst;
};

/**
 * struct pmu_trace_reading - a consumer's last read of one CPU's counters
 * @slice:	what was counted since the read before
 * @total:	each column's running total
 * @time:	when, by local_clock()
 * @epoch:	private to the core
 * @quick_epoch: private to the core
 */
struct pmu_trace_reading {
	struct pmu_trace_slice slice;
	u64 total[PMU_TRACE_COLUMNS];
	u64 time;
	u32 epoch;
	u32 quick_epoch;
};

/**
 * struct pmu_trace_consumer - a user of the counts
 * @enable:	it gets its first user; attach its probes. May sleep.
 * @disable:	it has lost its last user, and has been stopped everywhere
 * @start:	this CPU counts from now on; take a first reading
 * @stop:	this CPU is about to stop counting for it
 * @flush:	record whatever is pending on this CPU
 * @marker:	the current task has written this text to "marker"
 * @needs:	another consumer that must be enabled while this one is
 * @users:	private to the core
 * @node:	private to the core
 *
 * Every member is optional. From @start to @marker, they run with interrupts
 * off. Probes, @flush and @marker can run on a CPU that is not started.
 */
struct pmu_trace_consumer {
	int (*enable)(void);
	void (*disable)(void);
	void (*start)(void);
	void (*stop)(void);
	void (*flush)(void);
	void (*marker)(const char *text, size_t len);
	struct pmu_trace_consumer *needs;
	unsigned int users;
	struct list_head node;
};

int pmu_trace_get(struct pmu_trace_consumer *consumer);
void pmu_trace_put(struct pmu_trace_consumer *consumer);
int pmu_trace_event_reg(struct pmu_trace_consumer *consumer, struct trace_event_call *call,
			enum trace_reg type, void *data);

const struct pmu_trace_layout *pmu_trace_layout(void);
bool __pmu_trace_read(struct pmu_trace_reading *reading);

/* local_clock(), for a caller that has interrupts off. The quicker form is not exported. */
static __always_inline u64 pmu_trace_clock(void)
{
	return __is_defined(MODULE) ? local_clock() : local_clock_noinstr();
}

/**
 * pmu_trace_read() - read this CPU's counters, with interrupts off
 * @reading:	the caller's last reading of this CPU, which becomes the new one
 *
 * Return: true only for an ordinary slice: something was counted, the layout
 * and the counted columns are as in the last slice, and the length and each
 * count fit 32 bits.
 */
static __always_inline bool pmu_trace_read(struct pmu_trace_reading *reading)
{
	u64 now = pmu_trace_clock();

	reading->slice.ns = now - reading->time;
	reading->time = now;

	return __pmu_trace_read(reading);
}

extern const struct file_operations pmu_trace_marker_fops;

#endif /* _LINUX_PERF_PMU_TRACE_H */
