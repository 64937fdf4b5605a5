// SPDX-License-Identifier: GPL-2.0
/*
 * The PMU tracer's core: performance counters for trace events.
 *
 *   "counters" file -> list -> source -> running totals -> consumer -> event
 *
 * The user's list says what to count. While any consumer is enabled, a source
 * provides those counts on every CPU, one to a column. A read gives the CPU's
 * running totals and changes nothing. Each consumer keeps its own last
 * reading, so its slices add up exactly, whoever else reads in between.
 *
 * perf owns the PMU. Nothing here stops, resets or programs it, which keeps
 * overflow, power-down, KVM and every other perf user working.
 *
 * See Documentation/trace/perf-trace-counters.rst for the user's view.
 */

#define pr_fmt(fmt) "perf_trace_counters: " fmt

#include <linux/cpumask.h>
#include <linux/init.h>
#include <linux/printk.h>
#include <linux/string.h>
#include <linux/tracefs.h>

#include "control.h"
#include "files.h"
#include "log/sources.h"
#include "pmu.h"

static char *boot_list __initdata;

static int __init save_boot_list(char *text)
{
	boot_list = text;
	return 1;
}
__setup("perf_trace_counters=", save_boot_list);

static int __init set_first_list(void)
{
	char none[] = "";

	if (boot_list) {
		if (!pmu_trace_set_list(boot_list, strlen(boot_list)))
			return 0;
		pr_warn("bad list \"%s\", using the default; see error_log\n", boot_list);
	}

	return pmu_trace_set_list(none, 0);
}

/* Runs after deferred probing, which a PMU may have needed. */
static int __init pmu_trace_init(void)
{
	struct dentry *dir;
	unsigned int cpu;
	int err;

	/* Find each cluster's PMU now: it may be offline when a list names it. */
	for_each_online_cpu(cpu)
		pmu_trace_pmu_of(cpu);

	err = set_first_list();
	if (err)
		return err;

	dir = pmu_trace_create_files();
	if (dir)
		tracefs_create_file("log_sources", 0640, dir, NULL, &pmu_log_sources_fops);

	return pmu_trace_start_for_boot();
}
late_initcall_sync(pmu_trace_init);
