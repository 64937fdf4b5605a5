/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The source that claims counters of its own from perf.
 */
#ifndef _PMU_TRACE_CLAIMED_H
#define _PMU_TRACE_CLAIMED_H

#include "cpu.h"

extern const struct pmu_trace_source pmu_trace_claimed;

#endif /* _PMU_TRACE_CLAIMED_H */
