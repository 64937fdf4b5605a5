/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The source that claims nothing, and reports other users' counters.
 */
#ifndef _PMU_TRACE_PASSIVE_H
#define _PMU_TRACE_PASSIVE_H

#include "cpu.h"

extern const struct pmu_trace_source pmu_trace_passive;

#endif /* _PMU_TRACE_PASSIVE_H */
