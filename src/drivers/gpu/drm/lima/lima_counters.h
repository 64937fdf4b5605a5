/* SPDX-License-Identifier: GPL-2.0 OR MIT */

#ifndef __LIMA_COUNTERS_H__
#define __LIMA_COUNTERS_H__

#include <linux/types.h>

struct lima_ip;
struct lima_sched_pipe;

#ifdef CONFIG_DRM_MALI_TRACE

#define LIMA_COUNTERS_PER_UNIT	2
/* Eight PPs and their two L2 caches */
#define LIMA_COUNTERS_MAX_UNITS	10

/**
 * struct lima_counted_unit - a core or L2 cache that counts for a task
 * @ip: the unit
 * @source: what each of its counters counts; negative if it is off
 * @start: their values when the task began
 */
struct lima_counted_unit {
	struct lima_ip *ip;
	int source[LIMA_COUNTERS_PER_UNIT];
	u32 start[LIMA_COUNTERS_PER_UNIT];
};

/**
 * struct lima_counters - what counts for a pipe's current task
 * @units: in the order in which they were set up
 * @num_units: 0 between tasks, and for a task that is not traced
 */
struct lima_counters {
	struct lima_counted_unit units[LIMA_COUNTERS_MAX_UNITS];
	int num_units;
};

void lima_counters_start(struct lima_sched_pipe *pipe, struct lima_ip *ip);
void lima_counters_start_caches(struct lima_sched_pipe *pipe);
void lima_counters_collect(struct lima_sched_pipe *pipe);

#else

struct lima_counters {};

static inline void lima_counters_start(struct lima_sched_pipe *pipe, struct lima_ip *ip) {}
static inline void lima_counters_start_caches(struct lima_sched_pipe *pipe) {}
static inline void lima_counters_collect(struct lima_sched_pipe *pipe) {}

#endif

#endif
