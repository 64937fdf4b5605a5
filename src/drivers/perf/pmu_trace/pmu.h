/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which PMU a CPU has, and which events.
 */
#ifndef _PMU_TRACE_PMU_H
#define _PMU_TRACE_PMU_H

#include <linux/perf/arm_pmu.h>

/* The hw.idx that the drivers give to the cycle counter, and to counter n. */
#define PMU_TRACE_IDX_CYCLES	31
#define PMU_TRACE_IDX(n)	(n)

/* The fixed instruction counter of newer cores, if the driver knows of it. */
#define PMU_TRACE_IDX_INSTRUCTIONS	32
#define PMU_TRACE_HAS_IDX_INSTRUCTIONS	(ARMPMU_MAX_HWEVENTS > PMU_TRACE_IDX_INSTRUCTIONS)

struct perf_event *pmu_trace_create_counter(struct perf_event_attr *attr, unsigned int cpu);
struct arm_pmu *pmu_trace_pmu_of(unsigned int cpu);

int pmu_trace_pmu_generic_event(struct arm_pmu *pmu, enum perf_hw_id id);
int pmu_trace_pmu_numbered_event(struct arm_pmu *pmu, u64 number);
int pmu_trace_pmu_named_event(struct arm_pmu *pmu, const char *name);

#endif /* _PMU_TRACE_PMU_H */
