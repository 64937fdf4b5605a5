/* SPDX-License-Identifier: GPL-2.0 */
/* The events that a PMU lists in sysfs. */
#ifndef CTRTRACE_CAPTURE_PMU_H
#define CTRTRACE_CAPTURE_PMU_H

#include "base/util.h"

/* False too where the list cannot tell. */
bool pmu_lacks_event(struct text pmu, u32 number);

#endif
