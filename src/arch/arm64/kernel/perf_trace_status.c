// SPDX-License-Identifier: GPL-2.0
/*
 * Performance counters as trace events: what each CPU counts, or why not.
 */

#include <linux/seq_file.h>
#include <linux/smp.h>

#include "perf_trace.h"

static const char * const state_names[] = {
	[PTC_OFF]		= "off",
	[PTC_COUNTING]		= "counting",
	[PTC_OFFLINE]		= "offline",
	[PTC_NO_PMU]		= "no-pmu",
	[PTC_UNSUPPORTED]	= "unsupported",
	[PTC_OTHER_CLUSTER]	= "other-cluster",
	[PTC_NO_FREE_COUNTER]	= "no-free-counter",
	[PTC_FAILED]		= "failed",
	[PTC_LOST]		= "lost",
	[PTC_UNUSED]		= "unused",
};

static void claimed_status(struct ptc_cpu *pc, struct ptc_status *status)
{
	struct ptc_counter *counter = &pc->counters[status->column];

	status->state = counter->state;
	if (!counter->event)
		return;

	status->number = pc->cfg.number[status->column];
	status->direct = pc->direct & ptc_bit(status->column);
	if (counter->event->state != PERF_EVENT_STATE_ACTIVE)
		status->state = PTC_LOST;
}

static void ask_this_cpu(void *info)
{
	struct ptc_cpu *pc = this_cpu_ptr(&ptc_cpus);
	struct ptc_status *status = info;

	if (!pc->list)
		status->state = PTC_OFF;
	else if (!pc->pmu)
		status->state = PTC_NO_PMU;
	else if (pc->list->policy == PTC_PASSIVE)
		ptc_passive_status(pc, status);
	else
		claimed_status(pc, status);
}

static const char *how_read(const struct ptc_status *status)
{
	if (status->state != PTC_COUNTING)
		return "-";

	return status->direct ? "direct" : "perf";
}

/* @item is NULL if the list does not say what is in the column. */
static void show_column(struct seq_file *m, unsigned int cpu, unsigned int column,
			const struct ptc_item *item)
{
	struct ptc_status status = {
		.column	= column,
		.state	= PTC_OFFLINE,
		.number	= -ENOENT,
		.name	= "-",
	};
	struct arm_pmu *pmu = ptc_pmu_of(cpu);

	if (item && pmu)
		status.number = ptc_item_number(item, pmu);
	smp_call_function_single(cpu, ask_this_cpu, &status, true);

	if (column == PTC_CYCLES)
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

int ptc_status_show(struct seq_file *m, void *unused)
{
	const struct ptc_list *list = ptc_lock_list();
	unsigned int cpu, n;

	for_each_possible_cpu(cpu) {
		show_column(m, cpu, PTC_CYCLES, &ptc_cycles_item);
		for (n = 0; n < list->nr_items; n++)
			show_column(m, cpu, n, &list->items[n]);
		for (n = 0; list->policy == PTC_PASSIVE && n < PTC_MAX_ITEMS; n++)
			show_column(m, cpu, n, NULL);
	}
	ptc_unlock_list();

	return 0;
}
