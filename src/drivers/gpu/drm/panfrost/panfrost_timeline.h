/* SPDX-License-Identifier: GPL-2.0 */

#ifndef __PANFROST_TIMELINE_H__
#define __PANFROST_TIMELINE_H__

#include <drm/mali_trace.h>

struct panfrost_device;

#ifdef CONFIG_DRM_MALI_TRACE

/**
 * struct panfrost_timeline - what a job slot is doing; under the job lock
 * @core: the run that is on the timeline
 * @start_cycles: the GPU's cycle counter when that run began
 * @counting: the run holds a reference to that counter
 * @next_issued: the slot will start its second job by itself
 */
struct panfrost_timeline {
	struct mali_trace_core core;
	u64 start_cycles;
	bool counting;
	bool next_issued;
};

void panfrost_timeline_issue(struct panfrost_device *pfdev, int slot, unsigned int subslot);
void panfrost_timeline_fail(struct panfrost_device *pfdev, int slot);
void panfrost_timeline_dequeue(struct panfrost_device *pfdev, int slot);
void panfrost_timeline_reset(struct panfrost_device *pfdev);

#else

struct panfrost_timeline {};

static inline void panfrost_timeline_issue(struct panfrost_device *pfdev, int slot,
					   unsigned int subslot) {}
static inline void panfrost_timeline_fail(struct panfrost_device *pfdev, int slot) {}
static inline void panfrost_timeline_dequeue(struct panfrost_device *pfdev, int slot) {}
static inline void panfrost_timeline_reset(struct panfrost_device *pfdev) {}

#endif

#endif
