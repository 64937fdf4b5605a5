// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Each task's hardware counts, for the mali_hw_counter trace event.
 *
 * The GP, each PP and each L2 cache have two counters. A core's are cleared by
 * the reset that follows every task, and a cache's by a power-down, so all are
 * set up afresh for each task. Both moments lie within the task's hold on
 * runtime PM; enabling the event or choosing a source touches no register.
 */

#include <linux/io.h>
#include <linux/moduleparam.h>
#include <linux/spinlock.h>
#include <linux/string.h>
#include <linux/sysfs.h>

#include <drm/mali_trace.h>

#include "lima_counters.h"
#include "lima_device.h"
#include "lima_regs.h"

#define LIMA_SOURCE_OFF	-1

/**
 * struct lima_unit_kind - the counters of the GP, of the PPs or of the caches
 * @first_source: the lowest event number that Arm lists for such a unit
 * @last_source: the highest
 * @chosen: the user's sources
 * @source_reg: for each counter
 * @enable_reg: 0 where a source is all that it takes
 * @value_reg: for each counter
 */
struct lima_unit_kind {
	int first_source;
	int last_source;
	int chosen[LIMA_COUNTERS_PER_UNIT];
	u16 source_reg[LIMA_COUNTERS_PER_UNIT];
	u16 enable_reg[LIMA_COUNTERS_PER_UNIT];
	u16 value_reg[LIMA_COUNTERS_PER_UNIT];
};

static struct lima_unit_kind lima_gp_kind = {
	.first_source = 0x01,
	.last_source = 0x21,
	.chosen = { 0x01, 0x0a },		/* active cycles, vertices */
	.source_reg = { LIMA_GP_PERF_CNT_0_SRC, LIMA_GP_PERF_CNT_1_SRC },
	.enable_reg = { LIMA_GP_PERF_CNT_0_ENABLE, LIMA_GP_PERF_CNT_1_ENABLE },
	.value_reg = { LIMA_GP_PERF_CNT_0_VALUE, LIMA_GP_PERF_CNT_1_VALUE },
};

static struct lima_unit_kind lima_pp_kind = {
	.first_source = 0x00,
	.last_source = 0x3d,
	.chosen = { 0x00, 0x1f },		/* active cycles, fragments */
	.source_reg = { LIMA_PP_PERF_CNT_0_SRC, LIMA_PP_PERF_CNT_1_SRC },
	.enable_reg = { LIMA_PP_PERF_CNT_0_ENABLE, LIMA_PP_PERF_CNT_1_ENABLE },
	.value_reg = { LIMA_PP_PERF_CNT_0_VALUE, LIMA_PP_PERF_CNT_1_VALUE },
};

static struct lima_unit_kind lima_l2_kind = {
	.first_source = 0x01,
	.last_source = 0x68,
	.chosen = { 0x01, LIMA_SOURCE_OFF },	/* clock cycles */
	.source_reg = { LIMA_L2_CACHE_PERFCNT_SRC0, LIMA_L2_CACHE_PERFCNT_SRC1 },
	.value_reg = { LIMA_L2_CACHE_PERFCNT_VAL0, LIMA_L2_CACHE_ERFCNT_VAL1 },
};

/*
 * Guards the chosen sources and every pipe's struct lima_counters. One pipe
 * looks at the other's, and an interrupt can race with a timeout to collect.
 */
static DEFINE_SPINLOCK(lima_counters_lock);

static const struct lima_unit_kind *lima_kind_of(const struct lima_ip *ip)
{
	if (ip->id == lima_ip_gp)
		return &lima_gp_kind;
	return ip->id < lima_ip_l2_cache0 ? &lima_pp_kind : &lima_l2_kind;
}

static int lima_first_counter_id(const struct lima_ip *ip)
{
	if (ip->id == lima_ip_gp)
		return MALI_TRACE_COUNTER_GP;
	if (ip->id < lima_ip_l2_cache0)
		return MALI_TRACE_COUNTER_PP(ip->id - lima_ip_pp0);
	return MALI_TRACE_COUNTER_L2(ip->id - lima_ip_l2_cache0);
}

/* A Mali-400's one cache can be counting for the other pipe's task. */
static const struct lima_counted_unit *lima_find_counted(const struct lima_ip *ip)
{
	int i, j;

	for (i = 0; i < lima_pipe_num; i++) {
		const struct lima_counters *counters = &ip->dev->pipe[i].counters;

		for (j = 0; j < counters->num_units; j++) {
			if (counters->units[j].ip == ip)
				return &counters->units[j];
		}
	}
	return NULL;
}

static void lima_start_unit(struct lima_counted_unit *unit, struct lima_ip *ip)
{
	const struct lima_counted_unit *in_use = lima_find_counted(ip);
	const struct lima_unit_kind *kind = lima_kind_of(ip);
	int n;

	unit->ip = ip;
	for (n = 0; n < LIMA_COUNTERS_PER_UNIT; n++) {
		unit->source[n] = in_use ? in_use->source[n] : kind->chosen[n];
		if (unit->source[n] == LIMA_SOURCE_OFF)
			continue;

		if (!in_use)
			writel(unit->source[n], ip->iomem + kind->source_reg[n]);
		if (kind->enable_reg[n])
			writel(1, ip->iomem + kind->enable_reg[n]);
		unit->start[n] = readl(ip->iomem + kind->value_reg[n]);
	}
}

/* For a core: after its soft reset has been awaited, and before it is started. */
void lima_counters_start(struct lima_sched_pipe *pipe, struct lima_ip *ip)
{
	struct lima_counters *counters = &pipe->counters;
	unsigned long flags;

	if (!mali_trace_counts_wanted())
		return;

	spin_lock_irqsave(&lima_counters_lock, flags);
	if (!WARN_ON_ONCE(counters->num_units == ARRAY_SIZE(counters->units))) {
		lima_start_unit(&counters->units[counters->num_units], ip);
		WRITE_ONCE(counters->num_units, counters->num_units + 1);
	}
	spin_unlock_irqrestore(&lima_counters_lock, flags);
}

void lima_counters_start_caches(struct lima_sched_pipe *pipe)
{
	int i;

	for (i = 0; i < pipe->num_l2_cache; i++)
		lima_counters_start(pipe, pipe->l2_cache[i]);
}

static void lima_collect_unit(const struct lima_counted_unit *unit,
			      const struct mali_trace_job *job)
{
	const struct lima_unit_kind *kind = lima_kind_of(unit->ip);
	u32 count;
	int n;

	for (n = 0; n < LIMA_COUNTERS_PER_UNIT; n++) {
		if (unit->source[n] == LIMA_SOURCE_OFF)
			continue;

		count = readl(unit->ip->iomem + kind->value_reg[n]) - unit->start[n];
		mali_trace_count(job, lima_first_counter_id(unit->ip) + n, unit->source[n], count);
	}
}

/* When the task has ended, well or not, and before its cores are reset. */
void lima_counters_collect(struct lima_sched_pipe *pipe)
{
	struct lima_counters *counters = &pipe->counters;
	unsigned long flags;
	int i;

	if (!READ_ONCE(counters->num_units))
		return;

	spin_lock_irqsave(&lima_counters_lock, flags);
	for (i = 0; i < counters->num_units && mali_trace_counts_wanted(); i++)
		lima_collect_unit(&counters->units[i], &pipe->current_task->trace);
	WRITE_ONCE(counters->num_units, 0);
	spin_unlock_irqrestore(&lima_counters_lock, flags);
}

static int lima_parse_source(const struct lima_unit_kind *kind, char *text, int *source)
{
	int err;

	text = strim(text);
	if (!strcmp(text, "off")) {
		*source = LIMA_SOURCE_OFF;
		return 0;
	}

	err = kstrtoint(text, 0, source);
	if (err)
		return err;

	return *source < kind->first_source || *source > kind->last_source ? -ERANGE : 0;
}

static int lima_parse_sources(const struct lima_unit_kind *kind, const char *text, int *sources)
{
	char copy[64], *second = copy;

	if (strscpy(copy, text, sizeof(copy)) < 0)
		return -EINVAL;

	strsep(&second, ",");
	if (!second)
		return -EINVAL;

	return lima_parse_source(kind, copy, &sources[0]) ?:
	       lima_parse_source(kind, second, &sources[1]);
}

static int lima_sources_set(const char *text, const struct kernel_param *param)
{
	struct lima_unit_kind *kind = param->arg;
	int sources[LIMA_COUNTERS_PER_UNIT];
	unsigned long flags;
	int err;

	err = lima_parse_sources(kind, text, sources);
	if (err) {
		pr_err("lima: %s takes two sources and a comma; a source is \"off\" or 0x%x to 0x%x\n",
		       param->name, kind->first_source, kind->last_source);
		return err;
	}

	spin_lock_irqsave(&lima_counters_lock, flags);
	memcpy(kind->chosen, sources, sizeof(sources));
	spin_unlock_irqrestore(&lima_counters_lock, flags);
	return 0;
}

static int lima_print_source(char *page, int at, int source, char end)
{
	if (source == LIMA_SOURCE_OFF)
		return sysfs_emit_at(page, at, "off%c", end);
	return sysfs_emit_at(page, at, "0x%x%c", source, end);
}

/* The module's parameter lock keeps lima_sources_set() away. */
static int lima_sources_get(char *page, const struct kernel_param *param)
{
	const struct lima_unit_kind *kind = param->arg;
	int len = lima_print_source(page, 0, kind->chosen[0], ',');

	return len + lima_print_source(page, len, kind->chosen[1], '\n');
}

static const struct kernel_param_ops lima_sources_ops = {
	.set = lima_sources_set,
	.get = lima_sources_get,
};

module_param_cb(gp_counters, &lima_sources_ops, &lima_gp_kind, 0644);
MODULE_PARM_DESC(gp_counters, "what the GP's two counters count when traced (default 0x1,0xa)");

module_param_cb(pp_counters, &lima_sources_ops, &lima_pp_kind, 0644);
MODULE_PARM_DESC(pp_counters, "what each PP's two counters count when traced (default 0x0,0x1f)");

module_param_cb(l2_counters, &lima_sources_ops, &lima_l2_kind, 0644);
MODULE_PARM_DESC(l2_counters, "what each L2's two counters count when traced (default 0x1,off)");
