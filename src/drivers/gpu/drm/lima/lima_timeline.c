// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Puts lima's tasks on the timeline of Documentation/trace/mali.rst. */

#include <drm/drm_managed.h>

#include "lima_device.h"
#include "lima_timeline.h"

int lima_timeline_init(struct lima_device *ldev)
{
	/* An exported buffer can outlive @ldev, but not the DRM device. */
	ldev->trace = drmm_kzalloc(ldev->ddev, sizeof(*ldev->trace), GFP_KERNEL);
	if (!ldev->trace)
		return -ENOMEM;

	mali_trace_device_init(ldev->trace, ldev->dev);
	return 0;
}

void lima_timeline_enqueue(struct lima_sched_task *task)
{
	struct lima_sched_pipe *pipe = container_of(task->base.sched, struct lima_sched_pipe, base);
	bool is_gp = pipe == &pipe->ldev->pipe[lima_pipe_gp];

	mali_trace_enqueue(&task->trace, pipe->ldev->trace,
			   is_gp ? MALI_TRACE_QUEUE_GP : MALI_TRACE_QUEUE_PP,
			   &task->base.s_fence->finished);
}

void lima_timeline_start(struct lima_sched_pipe *pipe, struct lima_ip *core)
{
	unsigned int channel = MALI_TRACE_CHANNEL_GP;

	if (core->id != lima_ip_gp)
		channel = MALI_TRACE_CHANNEL_PP(core->id - lima_ip_pp0);

	mali_trace_start(&core->trace, &pipe->current_task->trace, channel, pipe->bcast_processor);
}

static void lima_timeline_stop_all(struct lima_sched_pipe *pipe, bool failed)
{
	int i;

	for (i = 0; i < pipe->num_processor; i++)
		mali_trace_stop(&pipe->processor[i]->trace, failed);
}

/* Most PPs have stopped by now, each at its own interrupt. */
void lima_timeline_task_done(struct lima_sched_pipe *pipe)
{
	struct lima_sched_task *task = pipe->current_task;

	if (pipe->error && task && task->recoverable)
		mali_trace_suspend(&pipe->processor[0]->trace);
	else
		lima_timeline_stop_all(pipe, pipe->error);
}

/*
 * The core behind this MMU stalls until it is reset. That holds even for a GP
 * task with a heap, which the driver first tries to resume.
 */
void lima_timeline_mmu_fault(struct lima_ip *mmu)
{
	struct lima_device *ldev = mmu->dev;
	enum lima_ip_id core = lima_ip_gp;

	if (mmu->id != lima_ip_gpmmu)
		core = lima_ip_pp0 + (mmu->id - lima_ip_ppmmu0);

	mali_trace_mmu_fault(ldev->trace);
	mali_trace_stop(&ldev->ip[core].trace, true);
}

void lima_timeline_reset(struct lima_sched_pipe *pipe)
{
	lima_timeline_stop_all(pipe, true);
	mali_trace_reset(pipe->ldev->trace);
}
