/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_TRACE_PMU_H
#define _PERF_TRACE_PMU_H

#include <linux/perf/arm_pmu.h>

/* The hw.idx that the drivers give to the cycle counter, and to counter n. */
#define PTC_IDX_CYCLES	31
#define PTC_IDX(n)	(n)

struct arm_pmu *ptc_pmu_of(unsigned int cpu);

int ptc_pmu_generic_event(struct arm_pmu *pmu, enum perf_hw_id id);
int ptc_pmu_numbered_event(struct arm_pmu *pmu, u64 number);
int ptc_pmu_named_event(struct arm_pmu *pmu, const char *name);

#endif /* _PERF_TRACE_PMU_H */
