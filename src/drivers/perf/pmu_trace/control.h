/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which list is in force, and when it is counted.
 */
#ifndef _PMU_TRACE_CONTROL_H
#define _PMU_TRACE_CONTROL_H

#include "list.h"

int pmu_trace_set_list(char *text, size_t len);
const struct pmu_trace_list *pmu_trace_lock_list(void);
void pmu_trace_unlock_list(void);
int pmu_trace_start_for_boot(void);
void pmu_trace_free_list(void);

#endif /* _PMU_TRACE_CONTROL_H */
