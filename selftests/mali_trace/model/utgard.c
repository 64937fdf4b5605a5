// SPDX-License-Identifier: GPL-2.0
/*
 * A Mali-400 or 450 with up to four PPs, as far as lima can tell.
 *
 * The counters are strict about timing. They gain only at the end of each half
 * of a job, and only if they were enabled at its start. A soft reset clears them
 * and their setup, when it is asked for and again when it is first seen to be
 * done. The caches' counters run on from job to job until the power goes.
 */
#include <linux/bitops.h>
#include <linux/of.h>
#include <linux/sizes.h>
#include <linux/string.h>

#include "lima/lima_regs.h"
#include "model.h"

#define MAX_PP		4
#define NR_COUNTERS	2

#define GP_BASE		0x00000
#define GP_MMU_BASE	0x03000
#define PP_MMU_BASE(n)	(0x04000 + (n) * SZ_4K)
#define PP_BASE(n)	(0x08000 + (n) * SZ_8K)
#define BCAST_BASE	0x13000
#define BCAST_MMU_BASE	0x15000
#define BCAST_PP_BASE	0x16000

/* So that the first job after a power-up takes a cache's counter past 2^32. */
#define L2_VALUE_AT_POWER_UP	0xffffff00

struct counter {
	u32 source;
	u32 value;
	bool enabled;
	bool counting;
};

struct cache {
	u32 base;
	int unit;
	struct counter counters[NR_COUNTERS];
};

struct mmu {
	u32 base;
	u32 dte;
	u32 status;
	struct model_irq irq;
};

/* Where the GP and a PP differ only in their numbers. */
struct core_layout {
	u32 size, job, version_reg, version;
	u32 command, start, soft_reset, hard_reset, stop_bus;
	u32 status, active, bus_stopped;
	u32 raw, clear, mask, masked, done, fault, reset_done;
	u32 source[NR_COUNTERS], enable[NR_COUNTERS], value[NR_COUNTERS];
};

struct core {
	const struct core_layout *layout;
	u32 base;
	int unit;
	struct mmu mmu;
	struct cache *cache;
	struct model_irq irq;
	struct model_timer timer;
	struct counter counters[NR_COUNTERS];
	u32 next_job, job, status;
	bool second_half, resetting, out_of_heap;
};

static const struct core_layout gp_layout = {
	.size = SZ_4K, .job = LIMA_GP_VSCL_START_ADDR,
	.version_reg = LIMA_GP_VERSION, .version = 0x0b070101,
	.command = LIMA_GP_CMD, .start = LIMA_GP_CMD_START_VS,
	.soft_reset = LIMA_GP_CMD_SOFT_RESET, .hard_reset = LIMA_GP_CMD_RESET,
	.stop_bus = LIMA_GP_CMD_STOP_BUS,
	.status = LIMA_GP_STATUS, .active = LIMA_GP_STATUS_VS_ACTIVE,
	.bus_stopped = LIMA_GP_STATUS_BUS_STOPPED,
	.raw = LIMA_GP_INT_RAWSTAT, .clear = LIMA_GP_INT_CLEAR,
	.mask = LIMA_GP_INT_MASK, .masked = LIMA_GP_INT_STAT,
	.done = LIMA_GP_IRQ_VS_END_CMD_LST, .fault = LIMA_GP_IRQ_VS_INVALID_CMD,
	.reset_done = LIMA_GP_IRQ_RESET_COMPLETED,
	.source = { 0x44, 0x48 }, .enable = { 0x3c, 0x40 }, .value = { 0x4c, 0x50 },
};

static const struct core_layout pp_layout = {
	.size = SZ_8K, .job = LIMA_PP_RSW,
	.version_reg = LIMA_PP_VERSION, .version = 0xcd070101,
	.command = LIMA_PP_CTRL, .start = LIMA_PP_CTRL_START_RENDERING,
	.soft_reset = LIMA_PP_CTRL_SOFT_RESET, .hard_reset = LIMA_PP_CTRL_FORCE_RESET,
	.stop_bus = LIMA_PP_CTRL_STOP_BUS,
	.status = LIMA_PP_STATUS, .active = LIMA_PP_STATUS_RENDERING_ACTIVE,
	.bus_stopped = LIMA_PP_STATUS_BUS_STOPPED,
	.raw = LIMA_PP_INT_RAWSTAT, .clear = LIMA_PP_INT_CLEAR,
	.mask = LIMA_PP_INT_MASK, .masked = LIMA_PP_INT_STATUS,
	.done = LIMA_PP_IRQ_END_OF_FRAME, .fault = LIMA_PP_IRQ_INVALID_PLIST_COMMAND,
	.reset_done = LIMA_PP_IRQ_RESET_COMPLETED,
	.source = { 0x1084, 0x10a4 }, .enable = { 0x1080, 0x10a0 }, .value = { 0x108c, 0x10ac },
};

#define L2_SOURCE(n)	(0x20 + 8 * (n))
#define L2_VALUE(n)	(0x24 + 8 * (n))

static bool is_mali450;
static struct core cores[1 + MAX_PP];
static int nr_cores;
static struct cache caches[2];
static int nr_caches;
static struct model_irq bcast_irq;

static int pp_number(const struct core *core)
{
	return core->unit - MODEL_UNIT_PP(0);
}

static bool is_pp_in(const struct core *core, u32 bcast_reg)
{
	return is_mali450 && core->layout == &pp_layout &&
	       (model_stored(BCAST_BASE + bcast_reg) & BIT(pp_number(core)));
}

static void drive_irqs(void)
{
	struct core *core;
	u32 shared = 0;

	for (core = cores; core < cores + nr_cores; core++) {
		u32 status = model_irq_status(&core->irq);

		if (status && is_pp_in(core, LIMA_BCAST_INTERRUPT_MASK)) {
			shared |= BIT(core->unit);
			status = 0;
		}
		model_irq_drive(&core->irq, status);
		model_irq_drive(&core->mmu.irq, model_irq_status(&core->mmu.irq));
	}
	model_irq_drive(&bcast_irq, shared);
}

static void run_half(struct core *core)
{
	u32 us = MODEL_JOB_US(core->job);

	if (core->layout == &pp_layout)
		us += pp_number(core) * MODEL_PP_STAGGER_US;
	model_timer_start(&core->timer, us / 2);
}

static void start_job(struct core *core)
{
	int n;

	for (n = 0; n < NR_COUNTERS; n++)
		core->counters[n].counting = core->counters[n].enabled;
	core->job = core->next_job;
	core->status |= core->layout->active;
	core->second_half = false;
	model_stats.runs++;
	run_half(core);
}

static void count_half(struct counter *counters, u32 job, int unit)
{
	int n;

	for (n = 0; n < NR_COUNTERS; n++) {
		if (counters[n].counting)
			counters[n].value += MODEL_GAIN(job, unit, counters[n].source);
	}
}

static void meet_fate(struct core *core)
{
	bool spared = core->layout == &pp_layout && pp_number(core) != MODEL_FATED_PP;

	switch (spared ? MODEL_FINISH : MODEL_JOB_FATE(core->job)) {
	case MODEL_HANG:
		break;
	case MODEL_FAULT:
		core->irq.raw |= core->layout->fault;
		break;
	case MODEL_MMU_FAULT:
		core->mmu.status |= LIMA_MMU_STATUS_PAGE_FAULT_ACTIVE;
		core->mmu.irq.raw |= LIMA_MMU_INT_PAGE_FAULT;
		break;
	case MODEL_GROW_HEAP:
		core->out_of_heap = true;
		core->irq.raw |= LIMA_GP_IRQ_PLBU_OUT_OF_MEM;
		break;
	default:
		run_half(core);
	}
}

static void half_ended(struct model_timer *timer)
{
	struct core *core = container_of(timer, struct core, timer);

	count_half(core->counters, core->job, core->unit);
	count_half(core->cache->counters, core->job, core->cache->unit);
	if (core->second_half) {
		core->status &= ~core->layout->active;
		core->irq.raw |= core->layout->done;
	} else {
		core->second_half = true;
		meet_fate(core);
	}
	drive_irqs();
}

static void reset_core(struct core *core)
{
	model_timer_stop(&core->timer);
	memset(core->counters, 0, sizeof(core->counters));
	core->status = 0;
	core->irq.raw = 0;
	core->resetting = false;
	core->out_of_heap = false;
}

static void command_core(struct core *core, u32 command)
{
	const struct core_layout *layout = core->layout;

	if (command & (layout->soft_reset | layout->hard_reset)) {
		reset_core(core);
		core->resetting = command & layout->soft_reset;
	} else if (command & layout->stop_bus) {
		core->status |= layout->bus_stopped;
	} else if (command & layout->start) {
		start_job(core);
	} else if (core->out_of_heap && command == LIMA_GP_CMD_UPDATE_PLBU_ALLOC) {
		core->out_of_heap = false;
		run_half(core);
	}
}

static struct counter *access_core_counter(struct core *core, u32 reg, int *n)
{
	const struct core_layout *layout = core->layout;

	for (*n = 0; *n < NR_COUNTERS; ++*n) {
		if (reg == layout->source[*n] || reg == layout->enable[*n] ||
		    reg == layout->value[*n]) {
			model_stats.counter_accesses++;
			return &core->counters[*n];
		}
	}
	return NULL;
}

static void write_core(struct core *core, u32 reg, u32 value)
{
	const struct core_layout *layout = core->layout;
	struct counter *counter;
	int n;

	counter = access_core_counter(core, reg, &n);
	if (counter && reg == layout->source[n])
		counter->source = value;
	else if (counter && reg == layout->enable[n])
		counter->enabled = value & 1;
	else if (reg == layout->job)
		core->next_job = value;
	else if (reg == layout->command)
		command_core(core, value);
	else if (reg == layout->clear)
		core->irq.raw &= ~value;
	else if (reg == layout->mask)
		core->irq.mask = value;
}

static u32 read_core(struct core *core, u32 reg, u32 stored)
{
	const struct core_layout *layout = core->layout;
	struct counter *counter;
	int n;

	counter = access_core_counter(core, reg, &n);
	if (counter && reg == layout->value[n])
		return counter->value;

	if (reg == layout->raw && core->resetting) {
		reset_core(core);
		core->irq.raw = layout->reset_done;
	}
	if (reg == layout->raw)
		return core->irq.raw;
	if (reg == layout->masked)
		return model_irq_status(&core->irq);
	if (reg == layout->status)
		return core->status;
	return reg == layout->version_reg ? layout->version : stored;
}

static void command_mmu(struct mmu *mmu, u32 command)
{
	switch (command) {
	case LIMA_MMU_COMMAND_ENABLE_PAGING:
		mmu->status |= LIMA_MMU_STATUS_PAGING_ENABLED;
		break;
	case LIMA_MMU_COMMAND_ENABLE_STALL:
		mmu->status |= LIMA_MMU_STATUS_STALL_ACTIVE;
		break;
	case LIMA_MMU_COMMAND_DISABLE_STALL:
		mmu->status &= ~LIMA_MMU_STATUS_STALL_ACTIVE;
		break;
	case LIMA_MMU_COMMAND_HARD_RESET:
		mmu->status = 0;
		mmu->dte = 0;
		mmu->irq.raw = 0;
		break;
	}
}

static void write_mmu(struct mmu *mmu, u32 reg, u32 value)
{
	if (reg == LIMA_MMU_DTE_ADDR)
		mmu->dte = round_down(value, SZ_4K);
	else if (reg == LIMA_MMU_COMMAND)
		command_mmu(mmu, value);
	else if (reg == LIMA_MMU_INT_CLEAR)
		mmu->irq.raw &= ~value;
	else if (reg == LIMA_MMU_INT_MASK)
		mmu->irq.mask = value;
}

static u32 read_mmu(const struct mmu *mmu, u32 reg)
{
	if (reg == LIMA_MMU_DTE_ADDR)
		return mmu->dte;
	if (reg == LIMA_MMU_STATUS)
		return mmu->status;
	return reg == LIMA_MMU_INT_STATUS ? model_irq_status(&mmu->irq) : 0;
}

static struct counter *access_cache_counter(struct cache *cache, u32 reg)
{
	if (reg < L2_SOURCE(0) || reg > L2_VALUE(1))
		return NULL;

	model_stats.counter_accesses++;
	return &cache->counters[reg >= L2_SOURCE(1)];
}

static void write_cache(struct cache *cache, u32 reg, u32 value)
{
	struct counter *counter = access_cache_counter(cache, reg);

	if (reg == L2_SOURCE(0) || reg == L2_SOURCE(1)) {
		counter->source = value;
		counter->counting = value;
	}
}

static u32 read_cache(struct cache *cache, u32 reg)
{
	struct counter *counter = access_cache_counter(cache, reg);

	if (reg == L2_VALUE(0) || reg == L2_VALUE(1))
		return counter->value;
	/* 64 KiB in four ways, with lines of 64 bytes and a bus of 64 bits */
	return reg == LIMA_L2_CACHE_SIZE ? 0x06100206 : 0;
}

static bool within(u32 reg, u32 base, u32 size)
{
	return reg - base < size;
}

static void utgard_write(u32 reg, u32 value)
{
	struct cache *cache;
	struct core *core;

	for (core = cores; core < cores + nr_cores; core++) {
		if (within(reg, core->base, core->layout->size))
			write_core(core, reg - core->base, value);
		if (within(reg, core->mmu.base, SZ_4K))
			write_mmu(&core->mmu, reg - core->mmu.base, value);
	}
	for (core = cores + 1; core < cores + nr_cores; core++) {
		if (within(reg, BCAST_PP_BASE, SZ_8K) && is_pp_in(core, LIMA_BCAST_BROADCAST_MASK))
			write_core(core, reg - BCAST_PP_BASE, value);
		if (within(reg, BCAST_MMU_BASE, SZ_4K))
			write_mmu(&core->mmu, reg - BCAST_MMU_BASE, value);
	}
	for (cache = caches; cache < caches + nr_caches; cache++) {
		if (within(reg, cache->base, SZ_4K))
			write_cache(cache, reg - cache->base, value);
	}
	drive_irqs();
}

static u32 utgard_read(u32 reg, u32 stored)
{
	struct cache *cache;
	struct core *core;
	u32 merged = 0;

	for (core = cores; core < cores + nr_cores; core++) {
		if (within(reg, core->base, core->layout->size))
			return read_core(core, reg - core->base, stored);
		if (within(reg, core->mmu.base, SZ_4K))
			return read_mmu(&core->mmu, reg - core->mmu.base);
	}
	for (cache = caches; cache < caches + nr_caches; cache++) {
		if (within(reg, cache->base, SZ_4K))
			return read_cache(cache, reg - cache->base);
	}
	if (!within(reg, BCAST_MMU_BASE, SZ_4K))
		return stored;

	for (core = cores + 1; core < cores + nr_cores; core++)
		merged |= read_mmu(&core->mmu, reg - BCAST_MMU_BASE);
	return merged;
}

static void utgard_power_off(void)
{
	struct cache *cache;
	struct core *core;
	int n;

	for (core = cores; core < cores + nr_cores; core++)
		reset_core(core);
	for (cache = caches; cache < caches + nr_caches; cache++) {
		for (n = 0; n < NR_COUNTERS; n++)
			cache->counters[n] = (struct counter){ .value = L2_VALUE_AT_POWER_UP };
	}
}

/* Unit 0 is the GP. The device tree has as many PPs as it has interrupts for. */
static int add_core(struct device_node *node, int unit)
{
	struct core *core = &cores[unit];
	char name[16] = "gp", mmu_name[20] = "gpmmu";
	int pp = unit - MODEL_UNIT_PP(0);

	core->unit = unit;
	core->layout = unit ? &pp_layout : &gp_layout;
	core->base = unit ? PP_BASE(pp) : GP_BASE;
	core->mmu.base = unit ? PP_MMU_BASE(pp) : GP_MMU_BASE;
	core->cache = &caches[unit && is_mali450];
	model_timer_init(&core->timer, half_ended);
	if (unit) {
		snprintf(name, sizeof(name), "pp%d", pp);
		snprintf(mmu_name, sizeof(mmu_name), "ppmmu%d", pp);
	}
	return model_irq_init(&core->irq, node, name) ?:
	       model_irq_init(&core->mmu.irq, node, mmu_name);
}

static int utgard_init(struct device_node *node)
{
	is_mali450 = of_device_is_compatible(node, "arm,mali-450");
	caches[0] = (struct cache){ is_mali450 ? 0x10000 : 0x01000, MODEL_UNIT_L2(0) };
	caches[1] = (struct cache){ 0x01000, MODEL_UNIT_L2(1) };
	nr_caches = 1 + is_mali450;

	while (nr_cores < ARRAY_SIZE(cores) && !add_core(node, nr_cores))
		nr_cores++;
	if (nr_cores < 2)
		return -ENXIO;

	utgard_power_off();
	return is_mali450 ? model_irq_init(&bcast_irq, node, "pp") : 0;
}

const struct model_gpu model_utgard = {
	.init = utgard_init,
	.write = utgard_write,
	.read = utgard_read,
	.power_off = utgard_power_off,
};
