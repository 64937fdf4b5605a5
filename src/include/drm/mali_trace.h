/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How a Mali driver writes the events of Documentation/trace/mali.rst.
 *
 * A driver embeds one of the structures below, zeroed, in each of its devices,
 * jobs, cores and buffers. It calls these functions whether or not the events
 * are on, and from any context but NMI. None of them touches the GPU.
 */
#ifndef _DRM_MALI_TRACE_H
#define _DRM_MALI_TRACE_H

#include <linux/atomic.h>
#include <linux/sched.h>
#include <linux/types.h>

struct device;
struct dma_fence;

/* Where a job runs */
#define MALI_TRACE_CHANNEL_GP		1
#define MALI_TRACE_CHANNEL_PP(n)	(5 + (n))
#define MALI_TRACE_CHANNEL_JS(n)	(32 + (n))

/* What it queues for */
#define MALI_TRACE_QUEUE_GP		5
#define MALI_TRACE_QUEUE_PP		6
#define MALI_TRACE_QUEUE_JS(n)		(256 + (n))

/* A unit's first hardware counter. A second one has the next id. */
#define MALI_TRACE_COUNTER_L2(n)	(9 + 2 * (n))
#define MALI_TRACE_COUNTER_GP		15
#define MALI_TRACE_COUNTER_PP(n)	(17 + 2 * (n))
#define MALI_TRACE_COUNTER_JS(n)	(128 + (n))

#ifdef CONFIG_DRM_MALI_TRACE

#define MALI_TRACE_NAME_LEN		32

enum mali_trace_level {
	MALI_TRACE_MHZ,
	MALI_TRACE_PAGES,
	MALI_TRACE_JOBS,
	MALI_TRACE_MMU_FAULTS,
	MALI_TRACE_RESETS,
	MALI_TRACE_NR_LEVELS
};

/**
 * struct mali_trace_device - a GPU; must outlive its jobs and buffers
 * @name: its device's name
 * @levels: its software counters
 * @restated: when they were last all written, in jiffies
 */
struct mali_trace_device {
	char name[MALI_TRACE_NAME_LEN];
	atomic_long_t levels[MALI_TRACE_NR_LEVELS];
	unsigned long restated;
};

/**
 * struct mali_trace_job - a job, from mali_trace_enqueue() to mali_trace_retire()
 * @gpu: where it was submitted
 * @context: of the fence that its submitter waits for
 * @seqno: of that fence
 * @pid: the submitter, which may be gone before the job runs
 * @tgid: the submitter's process
 * @comm: that process's name
 */
struct mali_trace_job {
	struct mali_trace_device *gpu;
	u64 context;
	u64 seqno;
	pid_t pid;
	pid_t tgid;
	char comm[TASK_COMM_LEN];
};

/**
 * struct mali_trace_core - a core or job slot
 * @job: the job whose start has been written and whose stop has not
 * @channel: of that start
 * @broadcast: that start's reason
 */
struct mali_trace_core {
	const struct mali_trace_job *job;
	u8 channel;
	bool broadcast;
};

/**
 * struct mali_trace_buffer - a buffer object
 * @gpu: whose count of pages it is in, if any
 * @pages: its share of that count
 */
struct mali_trace_buffer {
	struct mali_trace_device *gpu;
	long pages;
};

void mali_trace_device_init(struct mali_trace_device *gpu, const struct device *dev);
void mali_trace_frequency(struct mali_trace_device *gpu, unsigned long hz);
void mali_trace_mmu_fault(struct mali_trace_device *gpu);
void mali_trace_reset(struct mali_trace_device *gpu);

void mali_trace_buffer_backed(struct mali_trace_buffer *buffer,
			      struct mali_trace_device *gpu, size_t bytes);
void mali_trace_buffer_released(struct mali_trace_buffer *buffer);

void mali_trace_enqueue(struct mali_trace_job *job, struct mali_trace_device *gpu,
			unsigned int queue, const struct dma_fence *fence);
void mali_trace_retire(struct mali_trace_job *job);

void mali_trace_start(struct mali_trace_core *core, const struct mali_trace_job *job,
		      unsigned int channel, bool broadcast);
void mali_trace_suspend(struct mali_trace_core *core);
void mali_trace_resume(struct mali_trace_core *core);
void mali_trace_stop(struct mali_trace_core *core, bool failed);

bool mali_trace_counts_wanted(void);
void mali_trace_count(const struct mali_trace_job *job, int id, u32 source, u64 count);

#else /* !CONFIG_DRM_MALI_TRACE */

struct mali_trace_device {};
struct mali_trace_job {};
struct mali_trace_core {};
struct mali_trace_buffer {};

static inline void mali_trace_device_init(struct mali_trace_device *gpu,
					  const struct device *dev) {}
static inline void mali_trace_frequency(struct mali_trace_device *gpu, unsigned long hz) {}
static inline void mali_trace_mmu_fault(struct mali_trace_device *gpu) {}

static inline void mali_trace_buffer_backed(struct mali_trace_buffer *buffer,
					    struct mali_trace_device *gpu, size_t bytes) {}
static inline void mali_trace_buffer_released(struct mali_trace_buffer *buffer) {}

static inline void mali_trace_enqueue(struct mali_trace_job *job, struct mali_trace_device *gpu,
				      unsigned int queue, const struct dma_fence *fence) {}
static inline void mali_trace_retire(struct mali_trace_job *job) {}

static inline void mali_trace_resume(struct mali_trace_core *core) {}
static inline void mali_trace_stop(struct mali_trace_core *core, bool failed) {}

#endif /* CONFIG_DRM_MALI_TRACE */

#endif /* _DRM_MALI_TRACE_H */
