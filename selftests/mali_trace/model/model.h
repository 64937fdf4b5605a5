/* SPDX-License-Identifier: GPL-2.0 */
/* What the bus gives to a model. It holds its one lock whenever it calls one. */
#ifndef MALI_MODEL_H
#define MALI_MODEL_H

#include <linux/hrtimer.h>
#include <linux/list.h>
#include <linux/types.h>

#include "job.h"

struct device_node;

/**
 * struct model_gpu - a kind of GPU
 * @init: finds its cores and interrupts in the device tree; called with no lock
 * @write: the driver has written a register
 * @read: the driver is about to read one; returns its value, or @stored
 * @power_off: optional; the clock has stopped
 */
struct model_gpu {
	int (*init)(struct device_node *node);
	void (*write)(u32 reg, u32 value);
	u32 (*read)(u32 reg, u32 stored);
	void (*power_off)(void);
};

extern const struct model_gpu model_utgard, model_midgard;

/* What tests read in /sys/module/mali_model/parameters/; bus.c says what they mean. */
struct model_stats {
	unsigned int runs;
	unsigned int chained_runs;
	unsigned int counter_accesses;
	unsigned int accesses_asleep;
	unsigned int counting_cycles;
};

extern struct model_stats model_stats;

/* A level interrupt, with the raw status and the mask of its unit. */
struct model_irq {
	int irq;
	u32 raw;
	u32 mask;
	u32 level;
};

int model_irq_init(struct model_irq *irq, struct device_node *node, const char *name);
void model_irq_drive(struct model_irq *irq, u32 level);

static inline u32 model_irq_status(const struct model_irq *irq)
{
	return irq->raw & irq->mask;
}

/* Times the halves of a core's jobs. */
struct model_timer {
	struct hrtimer hrtimer;
	struct list_head node;
	ktime_t due;
	void (*expired)(struct model_timer *timer);
};

void model_timer_init(struct model_timer *timer, void (*expired)(struct model_timer *timer));
void model_timer_start(struct model_timer *timer, u32 us);
void model_timer_stop(struct model_timer *timer);

/* The last value written to a register. */
u32 model_stored(u32 reg);

/* The clock's cycles so far. */
u64 model_cycles(void);

#endif
