/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Jobs for a register model, through lima's or panfrost's own ioctls. Apart
 * from gpu_open(), these functions end the program if they fail.
 */
#ifndef MALI_TRACE_GPU_H
#define MALI_TRACE_GPU_H

#include <stdbool.h>
#include <stdint.h>

#include "model/job.h"

enum gpu_queue {
	GPU_GEOMETRY,	/* the GP, or slot 1 */
	GPU_FRAGMENT,	/* all PPs, or slot 0 */
};

struct gpu_buffer {
	uint32_t handle;
	uint32_t address;
};

struct gpu {
	int fd;
	char name[32];
	bool lima;

	/* lima only */
	bool mali450;
	unsigned int nr_pp;
	uint32_t context;
	struct gpu_buffer page;
};

/* Fails unless a model is playing a GPU: these jobs would crash a real one. */
bool gpu_open(struct gpu *gpu);
void gpu_close(struct gpu *gpu);

struct gpu_buffer gpu_allocate(const struct gpu *gpu, uint32_t bytes, bool heap);
void gpu_free(const struct gpu *gpu, struct gpu_buffer buffer);
/* Lets panfrost purge the buffer when memory is short. */
void gpu_give_up(const struct gpu *gpu, struct gpu_buffer buffer);

/* @job is a MODEL_JOB(), and @heap may be NULL. Returns what gpu_wait() takes. */
uint32_t gpu_submit(const struct gpu *gpu, enum gpu_queue queue, uint32_t job,
		    const struct gpu_buffer *heap);
void gpu_wait(const struct gpu *gpu, uint32_t syncobj);

static inline void gpu_run(const struct gpu *gpu, enum gpu_queue queue, uint32_t job)
{
	gpu_wait(gpu, gpu_submit(gpu, queue, job, NULL));
}

#endif
