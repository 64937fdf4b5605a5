/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Starting and stopping a list on every CPU, as they come and go.
 */
#ifndef _PMU_TRACE_HOTPLUG_H
#define _PMU_TRACE_HOTPLUG_H

#include "list.h"

int pmu_trace_start_cpus(const struct pmu_trace_list *list, bool may_fail);
void pmu_trace_stop_cpus(void);

#endif /* _PMU_TRACE_HOTPLUG_H */
