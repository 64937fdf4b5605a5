/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The consumers that have users, and the calls that reach all of them.
 */
#ifndef _PMU_TRACE_CONSUMER_H
#define _PMU_TRACE_CONSUMER_H

#include <linux/perf/pmu_trace.h>

/* The caller serializes these two. */
int pmu_trace_add_user(struct pmu_trace_consumer *consumer);
void pmu_trace_remove_user(struct pmu_trace_consumer *consumer);
bool pmu_trace_has_consumers(void);

/* For this CPU, with interrupts off. */
void pmu_trace_start_consumers(void);
void pmu_trace_stop_consumers(void);

void pmu_trace_flush(void);
void pmu_trace_mark(const char *text, size_t len);

#endif /* _PMU_TRACE_CONSUMER_H */
