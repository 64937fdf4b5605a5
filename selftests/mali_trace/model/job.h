/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a test and the register models agree on.
 *
 * A model runs no shader. Its job is one word, which the driver passes on where
 * an address would be: the GP's VSCL_START_ADDR, a PP's RSW, a slot's HEAD_LO.
 * It runs in two halves, and meets its fate between them.
 */
#ifndef MALI_MODEL_JOB_H
#define MALI_MODEL_JOB_H

enum model_fate {
	MODEL_FINISH,
	MODEL_HANG,		/* and ignore a soft stop */
	MODEL_FAULT,
	MODEL_MMU_FAULT,
	MODEL_GROW_HEAP,	/* and go on once it has grown; not on a PP */
};

#define MODEL_MAX_US		0xfffff
#define MODEL_MAX_WORK		0xff

#define MODEL_JOB(fate, work, us)	((fate) << 28 | (work) << 20 | (us))
#define MODEL_JOB_FATE(job)		((job) >> 28)
#define MODEL_JOB_WORK(job)		((job) >> 20 & MODEL_MAX_WORK)
#define MODEL_JOB_US(job)		((job) & MODEL_MAX_US)

/* PP n takes n times this much longer, and only one PP meets the job's fate. */
#define MODEL_PP_STAGGER_US	1000
#define MODEL_FATED_PP		1

#define MODEL_UNIT_GP		0
#define MODEL_UNIT_PP(n)	(1 + (n))
#define MODEL_UNIT_L2(n)	(9 + (n))

/*
 * What a Mali-400 or 450's counter gains at the end of each half. A cache gains
 * it for each core that it serves.
 */
#define MODEL_GAIN(job, unit, source)	(MODEL_JOB_WORK(job) << 11 | (unit) << 7 | (source))

#endif
