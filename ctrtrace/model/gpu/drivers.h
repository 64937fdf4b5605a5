/* SPDX-License-Identifier: GPL-2.0 */
/* What the name of a scheduler's ring says about its driver. */
#ifndef CTRTRACE_MODEL_GPU_DRIVERS_H
#define CTRTRACE_MODEL_GPU_DRIVERS_H

#include "base/util.h"

enum ring_kind {
	RING_FIRMWARE,	/* or unknown: one client's, whose first job may not be running */
	RING_SHARED,	/* the same, but it has the jobs of all clients */
	RING_HARDWARE,	/* a unit of the GPU runs its jobs, one after another */
	RING_CPU,	/* its jobs are no work for the GPU */
};

/**
 * struct ring_traits - what is known of a ring
 * @driver: stands for the device where the events lack that
 * @kind: who runs its jobs
 * @nr_alike: how many of a GPU's hardware rings have this name
 * @has_mali_events: the events of system "mali" tell of the same jobs
 */
struct ring_traits {
	struct text driver;
	enum ring_kind kind;
	int nr_alike;
	bool has_mali_events;
};

#define MAX_ALIKE_RINGS	3

/* @name ends in a NUL, and outlasts the result. */
struct ring_traits traits_of_ring(struct text name);

#endif
