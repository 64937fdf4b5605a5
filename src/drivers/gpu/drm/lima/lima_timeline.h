/* SPDX-License-Identifier: GPL-2.0 OR MIT */

#ifndef __LIMA_TIMELINE_H__
#define __LIMA_TIMELINE_H__

#include <drm/mali_trace.h>

struct lima_device;
struct lima_ip;
struct lima_sched_pipe;
struct lima_sched_task;

#ifdef CONFIG_DRM_MALI_TRACE

int lima_timeline_init(struct lima_device *ldev);
void lima_timeline_enqueue(struct lima_sched_task *task);
void lima_timeline_start(struct lima_sched_pipe *pipe, struct lima_ip *core);
void lima_timeline_task_done(struct lima_sched_pipe *pipe);
void lima_timeline_mmu_fault(struct lima_ip *mmu);
void lima_timeline_reset(struct lima_sched_pipe *pipe);

#else

static inline int lima_timeline_init(struct lima_device *ldev) { return 0; }
static inline void lima_timeline_enqueue(struct lima_sched_task *task) {}
static inline void lima_timeline_start(struct lima_sched_pipe *pipe, struct lima_ip *core) {}
static inline void lima_timeline_task_done(struct lima_sched_pipe *pipe) {}
static inline void lima_timeline_mmu_fault(struct lima_ip *mmu) {}
static inline void lima_timeline_reset(struct lima_sched_pipe *pipe) {}

#endif

#endif
