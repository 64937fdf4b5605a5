// SPDX-License-Identifier: GPL-2.0
/*
 * The text of the status file: what each CPU counts, or why not.
 */

#include <linux/smp.h>

#include "control.h"
#include "cpu.h"
#include "pmu.h"
#include "status.h"

static const char * const state_names[] = {
	[STATE_OFF]		= "off",
	[STATE_COUNTING]	= "counting",
	[STATE_OFFLINE]		= "offline",
	[STATE_NO_PMU]		= "no-pmu",
	[STATE_UNSUPPORTED]	= "unsupported",
	[STATE_OTHER_CLUSTER]	= "other-cluster",
	[STATE_NO_FREE_COUNTER]	= "no-free-counter",
	[STATE_FAILED]		= "failed",
	[STATE_LOST]		= "lost",
	[STATE_UNUSED]		= "unused",
};

static void ask_this_cpu(void *info)
{
	struct pmu_trace_cpu *pc = this_cpu_ptr(&pmu_trace_cpus);
	struct pmu_trace_status *status = info;

	if (!pc->source)
		status->state = STATE_OFF;
	else if (!pc->pmu)
		status->state = STATE_NO_PMU;
	else
		pc->source->status(pc, status);
}

static const char *how_read(const struct pmu_trace_status *status)
{
	if (status->state != STATE_COUNTING)
		return "-";

	return status->direct ? "direct" : "perf";
}

/* @item is NULL if the list does not say what is in the column. */
static void show_column(struct seq_file *m, unsigned int cpu, unsigned int column,
			const struct pmu_trace_item *item)
{
	struct pmu_trace_status status = {
		.column	= column,
		.state	= STATE_OFFLINE,
		.number	= -ENOENT,
		.name	= "-",
	};
	struct arm_pmu *pmu = pmu_trace_pmu_of(cpu);

	if (item && pmu)
		status.number = pmu_trace_item_number(item, pmu);
	smp_call_function_single(cpu, ask_this_cpu, &status, true);

	if (column == PMU_TRACE_CYCLES)
		seq_printf(m, "cpu=%u column=cctr", cpu);
	else
		seq_printf(m, "cpu=%u column=ctr%u", cpu, column);
	seq_printf(m, " pmu=%s event=%s", pmu ? pmu->name : "-", item ? item->name : status.name);
	if (status.number < 0)
		seq_puts(m, " number=-");
	else
		seq_printf(m, " number=0x%x", status.number);
	seq_printf(m, " read=%s state=%s\n", how_read(&status), state_names[status.state]);
}

int pmu_trace_status_show(struct seq_file *m, void *unused)
{
	const struct pmu_trace_list *list = pmu_trace_lock_list();
	unsigned int cpu, n;

	for_each_possible_cpu(cpu) {
		show_column(m, cpu, PMU_TRACE_CYCLES, &pmu_trace_cycles_item);
		for (n = 0; n < list->nr_items; n++)
			show_column(m, cpu, n, &list->items[n]);
		for (n = 0; list->policy == PMU_TRACE_PASSIVE && n < PMU_TRACE_MAX_ITEMS; n++)
			show_column(m, cpu, n, NULL);
	}
	pmu_trace_unlock_list();

	return 0;
}
