// SPDX-License-Identifier: GPL-2.0
/*
 * A Mali GPU that is not there, for the real drivers to run against.
 *
 * add-gpu.sh gives a device tree a GPU whose registers are reserved RAM. With
 * CONFIG_TRACE_MMIO_ACCESS, readl() and writel() fire tracepoints, and this
 * module hooks them: it tells a model of each write, and puts the model's answer
 * in that RAM just before each read. It is the GPU's clock too, and so knows
 * when the GPU sleeps. It touches only reserved RAM, so never a real GPU.
 *
 * Load it before the driver, and unload it after.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/clk-provider.h>
#include <linux/interrupt.h>
#include <linux/io.h>
#include <linux/math64.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/of.h>
#include <linux/of_irq.h>
#include <linux/of_reserved_mem.h>
#include <linux/vmalloc.h>

#include <trace/events/rwmmio.h>

#include "model.h"

#define MEMORY_PROPERTY	"mali-model-memory"

struct model_stats model_stats;

module_param_named(runs, model_stats.runs, uint, 0444);
MODULE_PARM_DESC(runs, "how often a core or slot has started a job");
module_param_named(chained_runs, model_stats.chained_runs, uint, 0444);
MODULE_PARM_DESC(chained_runs, "how often a slot has gone on to its second job by itself");
module_param_named(counter_accesses, model_stats.counter_accesses, uint, 0444);
MODULE_PARM_DESC(counter_accesses, "reads and writes of counters and their controls");
module_param_named(accesses_asleep, model_stats.accesses_asleep, uint, 0444);
MODULE_PARM_DESC(accesses_asleep, "accesses that a sleeping GPU could not have answered");
module_param_named(counting_cycles, model_stats.counting_cycles, uint, 0444);
MODULE_PARM_DESC(counting_cycles, "whether a Midgard's cycle counter is running");

static DEFINE_RAW_SPINLOCK(model_lock);
static LIST_HEAD(timers);
static const struct model_gpu *gpu;
static struct device_node *gpu_node;
static struct reserved_mem *memory;
static void __iomem *registers;

static struct {
	struct clk_hw hw;
	bool running;
	unsigned long hz;
	u64 cycles;
	ktime_t since;
} gpu_clock = { .hz = 200000000 };

u32 model_stored(u32 reg)
{
	return __raw_readl(registers + reg);
}

int model_irq_init(struct model_irq *irq, struct device_node *node, const char *name)
{
	irq->irq = of_irq_get_byname(node, name);
	return irq->irq > 0 ? 0 : -ENXIO;
}

/* No wire holds the line up, so make it pending at each change, and take that back. */
void model_irq_drive(struct model_irq *irq, u32 level)
{
	if (level != irq->level)
		WARN_ON(irq_set_irqchip_state(irq->irq, IRQCHIP_STATE_PENDING, level));
	irq->level = level;
}

static enum hrtimer_restart timer_fired(struct hrtimer *hrtimer)
{
	struct model_timer *timer = container_of(hrtimer, struct model_timer, hrtimer);
	unsigned long flags;

	/* Another CPU may have stopped the timer, or even started it anew. */
	raw_spin_lock_irqsave(&model_lock, flags);
	if (ktime_get() >= timer->due) {
		timer->due = KTIME_MAX;
		timer->expired(timer);
	}
	raw_spin_unlock_irqrestore(&model_lock, flags);
	return HRTIMER_NORESTART;
}

void model_timer_init(struct model_timer *timer, void (*expired)(struct model_timer *timer))
{
	hrtimer_setup(&timer->hrtimer, timer_fired, CLOCK_MONOTONIC, HRTIMER_MODE_ABS_HARD);
	timer->expired = expired;
	list_add(&timer->node, &timers);
}

void model_timer_start(struct model_timer *timer, u32 us)
{
	timer->due = ktime_add_us(ktime_get(), us);
	hrtimer_start(&timer->hrtimer, timer->due, HRTIMER_MODE_ABS_HARD);
}

void model_timer_stop(struct model_timer *timer)
{
	timer->due = KTIME_MAX;
}

u64 model_cycles(void)
{
	return gpu_clock.cycles +
	       mul_u64_u64_div_u64(ktime_get() - gpu_clock.since, gpu_clock.hz, NSEC_PER_SEC);
}

static int clock_enable(struct clk_hw *hw)
{
	WRITE_ONCE(gpu_clock.running, true);
	return 0;
}

static void clock_disable(struct clk_hw *hw)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&model_lock, flags);
	gpu_clock.running = false;
	if (gpu->power_off)
		gpu->power_off();
	raw_spin_unlock_irqrestore(&model_lock, flags);
}

static unsigned long clock_recalc_rate(struct clk_hw *hw, unsigned long parent_hz)
{
	return gpu_clock.hz;
}

static int clock_take_any_rate(struct clk_hw *hw, struct clk_rate_request *request)
{
	return 0;
}

static int clock_set_rate(struct clk_hw *hw, unsigned long hz, unsigned long parent_hz)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&model_lock, flags);
	gpu_clock.cycles = model_cycles();
	gpu_clock.since = ktime_get();
	gpu_clock.hz = hz;
	raw_spin_unlock_irqrestore(&model_lock, flags);
	return 0;
}

static const struct clk_ops clock_ops = {
	.enable = clock_enable,
	.disable = clock_disable,
	.recalc_rate = clock_recalc_rate,
	.determine_rate = clock_take_any_rate,
	.set_rate = clock_set_rate,
};

/* The hooks see every device's accesses, our own to the GIC among them: filter before locking. */
static bool find_register(unsigned long address, u32 *reg)
{
	phys_addr_t phys;

	if (!is_vmalloc_addr((void *)address))
		return false;

	phys = PFN_PHYS(vmalloc_to_pfn((void *)address)) + offset_in_page(address);
	*reg = phys - memory->base;
	return phys >= memory->base && phys < memory->base + memory->size;
}

static void pass_access(unsigned long address, const u64 *written)
{
	unsigned long flags;
	u32 reg;

	if (!find_register(address, &reg))
		return;

	raw_spin_lock_irqsave(&model_lock, flags);
	model_stats.accesses_asleep += !gpu_clock.running;
	if (written)
		gpu->write(reg, *written);
	else
		__raw_writel(gpu->read(reg, model_stored(reg)), registers + reg);
	raw_spin_unlock_irqrestore(&model_lock, flags);
}

/* A probe must have its tracepoint's type, qualifiers and all. */
static void after_write(void *data, unsigned long caller, unsigned long caller0,
			u64 value, u8 width, __volatile__ void __iomem *address)
{
	pass_access((unsigned long)address, &value);
}

static void before_read(void *data, unsigned long caller, unsigned long caller0,
			u8 width, const __volatile__ void __iomem *address)
{
	pass_access((unsigned long)address, NULL);
}

static int map_registers(void)
{
	struct device_node *region = of_parse_phandle(gpu_node, MEMORY_PROPERTY, 0);

	memory = region ? of_reserved_mem_lookup(region) : NULL;
	of_node_put(region);
	if (!memory) {
		pr_err("no GPU has a " MEMORY_PROPERTY " in reserved RAM; see add-gpu.sh\n");
		return -ENODEV;
	}

	registers = ioremap(memory->base, memory->size);
	if (!registers)
		return -ENOMEM;

	memset_io(registers, 0, memory->size);
	return 0;
}

static int add_clock(void)
{
	const struct clk_init_data init = { .name = KBUILD_MODNAME, .ops = &clock_ops };
	int err;

	gpu_clock.hw.init = &init;
	err = clk_hw_register(NULL, &gpu_clock.hw);
	if (err)
		return err;

	err = of_clk_add_hw_provider(gpu_node, of_clk_hw_simple_get, &gpu_clock.hw);
	if (err)
		clk_hw_unregister(&gpu_clock.hw);
	return err;
}

static void remove_hooks(void)
{
	struct model_timer *timer;

	unregister_trace_rwmmio_read(before_read, NULL);
	unregister_trace_rwmmio_post_write(after_write, NULL);
	tracepoint_synchronize_unregister();
	list_for_each_entry(timer, &timers, node)
		hrtimer_cancel(&timer->hrtimer);
}

static int __init model_init(void)
{
	int err;

	gpu_node = of_find_node_with_property(NULL, MEMORY_PROPERTY);
	err = map_registers();
	if (err)
		goto put_node;

	gpu = of_device_is_compatible(gpu_node, "arm,mali-t860") ? &model_midgard : &model_utgard;
	/* The clock comes last: the driver's probe waits for it. */
	err = gpu->init(gpu_node) ?:
	      register_trace_rwmmio_post_write(after_write, NULL) ?:
	      register_trace_rwmmio_read(before_read, NULL) ?:
	      add_clock();
	if (!err)
		return 0;

	remove_hooks();
	iounmap(registers);
put_node:
	of_node_put(gpu_node);
	return err;
}
module_init(model_init);

static void __exit model_exit(void)
{
	of_clk_del_provider(gpu_node);
	clk_hw_unregister(&gpu_clock.hw);
	remove_hooks();
	iounmap(registers);
	of_node_put(gpu_node);
}
module_exit(model_exit);

MODULE_DESCRIPTION("Register models of Arm Mali GPUs, for tests");
MODULE_LICENSE("GPL");
