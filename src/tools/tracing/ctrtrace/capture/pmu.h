/* SPDX-License-Identifier: GPL-2.0 */
/* What a CPU's PMU can count, according to sysfs and its driver. */
#ifndef CTRTRACE_CAPTURE_PMU_H
#define CTRTRACE_CAPTURE_PMU_H

#include "capture/events/catalog.h"

#define MAX_PMUS	16

/**
 * struct pmu - a description of one PMU
 * @name: as in sysfs
 * @events: those in sysfs, by number, and then one with no name
 * @generic: a bit for each enum perf_hw_id that it has
 */
struct pmu {
	const char *name;
	struct named_event *events;
	u32 generic;
};

struct pmus {
	struct pmu at[MAX_PMUS];
	int nr;
};

static inline bool is_pmuv3(struct text name)
{
	return text_begins(name, "armv8_") || text_begins(name, "armv9_");
}

/* Describes the PMU of this @name, which @cpu has. */
void pmu_describe(struct pmu *pmu, struct text name, int cpu);
/* False too where the list cannot tell. */
bool pmu_lacks_event(struct text pmu, u32 number);

#endif
