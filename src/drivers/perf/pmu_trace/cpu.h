/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One CPU's columns, and the interface of the sources that fill them.
 */
#ifndef _PMU_TRACE_CPU_H
#define _PMU_TRACE_CPU_H

#include <linux/percpu.h>
#include <linux/perf/pmu_trace.h>

#include "direct.h"
#include "list.h"

enum pmu_trace_state {
	STATE_OFF,
	STATE_COUNTING,
	STATE_OFFLINE,
	STATE_NO_PMU,
	STATE_UNSUPPORTED,
	STATE_OTHER_CLUSTER,
	STATE_NO_FREE_COUNTER,
	STATE_FAILED,
	STATE_LOST,
	STATE_UNUSED,
};

#define PMU_TRACE_NUMBER_NAME_SIZE	sizeof("r12345678:u")

/* One line of the status file. @name is for a column that the list does not name. */
struct pmu_trace_status {
	unsigned int column;
	enum pmu_trace_state state;
	int number;
	bool direct;
	char name[PMU_TRACE_NUMBER_NAME_SIZE];
};

/**
 * struct pmu_trace_cpu - one CPU's columns
 * @source:	fills them; NULL unless the CPU is online and tracing is on
 * @epoch:	grows with each change, and each gap in a column
 * @direct:	those that may be read from their registers
 * @layout:	what they mean
 * @since:	for each, the epoch since which it has had no gap
 * @pmu:	the CPU's PMU, if it has one
 *
 * Only the CPU itself changes this, and while @source is set, only with
 * interrupts off. That is all the locking that a read needs.
 */
struct pmu_trace_cpu {
	const struct pmu_trace_source *source;
	u32 epoch;
	struct pmu_trace_direct direct;
	struct pmu_trace_layout layout;
	u32 since[PMU_TRACE_COLUMNS];
	struct arm_pmu *pmu;
};

/**
 * struct pmu_trace_source - where a CPU's counts come from
 * @start:	fills in the layout. May sleep, and cannot fail.
 * @stop:	optional; gives back what @start took. May sleep.
 * @check:	optional; logs what @start could not get on any CPU, and
 *		returns an errno for the first
 * @read:	calls pmu_trace_advance() for each live column
 * @status:	fills in a column's status, on a CPU that has a PMU
 *
 * All but @check run on the CPU itself, the last two with interrupts off.
 */
struct pmu_trace_source {
	void (*start)(struct pmu_trace_cpu *pc, const struct pmu_trace_list *list);
	void (*stop)(void);
	int (*check)(const struct pmu_trace_list *list);
	void (*read)(struct pmu_trace_cpu *pc, struct pmu_trace_reading *reading);
	void (*status)(struct pmu_trace_cpu *pc, struct pmu_trace_status *status);
};

extern const struct pmu_trace_source pmu_trace_claimed;
extern const struct pmu_trace_source pmu_trace_passive;

DECLARE_PER_CPU(struct pmu_trace_cpu, pmu_trace_cpus);

static inline bool pmu_trace_cpu_is_started(void)
{
	return __this_cpu_read(pmu_trace_cpus.source);
}

static __always_inline void pmu_trace_advance(struct pmu_trace_reading *reading,
					      unsigned int column, u64 total)
{
	reading->slice.count[column] = total - reading->total[column];
	reading->total[column] = total;
}

void pmu_trace_note_gap(struct pmu_trace_cpu *pc, unsigned int column);
void pmu_trace_note_new_layout(struct pmu_trace_cpu *pc);
void pmu_trace_set_source(struct pmu_trace_cpu *pc, const struct pmu_trace_source *source);

#endif /* _PMU_TRACE_CPU_H */
