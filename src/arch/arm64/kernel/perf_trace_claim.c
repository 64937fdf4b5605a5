// SPDX-License-Identifier: GPL-2.0
/*
 * Performance counters as trace events: claiming counters and giving them back.
 *
 * A kernel counter stays dead once its CPU has been offline. So each CPU claims
 * its own in a hotplug callback, which runs on that CPU and never fails.
 */

#include <linux/cpu.h>
#include <linux/cpuhotplug.h>
#include <linux/sched/clock.h>

#include "perf_trace.h"
#include "perf_trace_error.h"

/* Both are valid from ptc_claim_counters() to ptc_release_counters(). */
static const struct ptc_list *claimed_list;
static enum cpuhp_state hotplug_state;

const struct ptc_item ptc_cycles_item = { .name = "cycles", .event = "cycles" };

/* What the hotplug callback has got, until it can turn interrupts off. */
struct claim {
	struct perf_event *event;
	enum ptc_state state;
	u32 number;
	bool all_instructions;
};

static void pin_counter(struct claim *claim, struct arm_pmu *pmu, u32 number, char mode)
{
	struct perf_event_attr attr = {
		.type		= pmu->pmu.type,
		.size		= sizeof(attr),
		.config		= number,
		.pinned		= 1,
		.exclude_user	= mode == 'k',
		.exclude_kernel	= mode == 'u',
		.exclude_hv	= !!mode,
	};
	struct perf_event *event;

	claim->number = number;
	event = perf_event_create_kernel_counter(&attr, smp_processor_id(), NULL, NULL, NULL);
	if (IS_ERR(event)) {
		claim->state = PTC_FAILED;
	} else if (READ_ONCE(event->state) != PERF_EVENT_STATE_ACTIVE) {
		/* On a full PMU the event is created all the same, in error. */
		perf_event_release_kernel(event);
		claim->state = PTC_NO_FREE_COUNTER;
	} else {
		claim->event = event;
		claim->state = PTC_COUNTING;
	}
}

/* ARMv7's generic cycles take only the cycle counter; cpu_cycles takes any other. */
static void pin_cycles_elsewhere(struct claim *claim, struct arm_pmu *pmu, char mode)
{
	int number = ptc_pmu_named_event(pmu, "cpu_cycles");

	if (number >= 0 && number != claim->number)
		pin_counter(claim, pmu, number, mode);
}

static enum ptc_state why_no_number(int err)
{
	if (err == -ENXIO)
		return PTC_OTHER_CLUSTER;

	return err == -ENOMEM ? PTC_FAILED : PTC_UNSUPPORTED;
}

static void claim_item(struct claim *claim, struct arm_pmu *pmu, const struct ptc_item *item)
{
	int number;

	if (!pmu) {
		claim->state = PTC_NO_PMU;
		return;
	}

	number = ptc_item_number(item, pmu);
	if (number < 0) {
		claim->state = why_no_number(number);
		return;
	}

	pin_counter(claim, pmu, number, item->mode);
	if (claim->state == PTC_NO_FREE_COUNTER &&
	    number == ptc_pmu_generic_event(pmu, PERF_COUNT_HW_CPU_CYCLES))
		pin_cycles_elsewhere(claim, pmu, item->mode);

	claim->all_instructions = !item->mode &&
				  number == ptc_pmu_generic_event(pmu, PERF_COUNT_HW_INSTRUCTIONS);
}

static void start_column(struct ptc_cpu *pc, unsigned int column, const struct claim *claim)
{
	u64 reading;

	pc->counters[column].event = claim->event;
	pc->counters[column].state = claim->state;
	pc->cfg.number[column] = claim->number;
	if (!claim->event || perf_event_read_local(claim->event, &reading, NULL, NULL))
		return;

	ptc_restart(pc, column, reading);
	pc->cfg.live |= ptc_bit(column);
	if (ptc_direct_usable(claim->event))
		pc->direct |= ptc_bit(column);
	if (claim->all_instructions && pc->slice.inst == PTC_NO_COLUMN)
		pc->slice.inst = column;
}

/* The first slice begins here, so no other task's counts can be in it. */
static void start_counting(struct arm_pmu *pmu, const struct claim *claims)
{
	struct ptc_cpu *pc = this_cpu_ptr(&ptc_cpus);
	unsigned int column;

	local_irq_disable();
	pc->list = claimed_list;
	pc->pmu = pmu;
	pc->cfg = (struct ptc_cfg){ .names = claimed_list->names };
	pc->slice = (struct ptc_slice){ .inst = PTC_NO_COLUMN };
	pc->slice_start = local_clock();
	for (column = 0; column < PTC_COLUMNS; column++)
		start_column(pc, column, &claims[column]);
	pc->slice.counted = pc->cfg.live;
	if (pmu && claimed_list->policy == PTC_PASSIVE)
		ptc_passive_read(pc);
	local_irq_enable();
}

static int ptc_cpu_online(unsigned int cpu)
{
	struct claim claims[PTC_COLUMNS] = { };
	struct arm_pmu *pmu = ptc_pmu_of(cpu);
	unsigned int n;

	if (claimed_list->policy != PTC_PASSIVE)
		claim_item(&claims[PTC_CYCLES], pmu, &ptc_cycles_item);
	else if (pmu)
		ptc_passive_prepare(pmu);

	for (n = 0; n < claimed_list->nr_items; n++)
		claim_item(&claims[n], pmu, &claimed_list->items[n]);

	start_counting(pmu, claims);
	return 0;
}

static int ptc_cpu_offline(unsigned int cpu)
{
	struct ptc_cpu *pc = this_cpu_ptr(&ptc_cpus);
	struct perf_event *events[PTC_COLUMNS];
	unsigned int column;

	local_irq_disable();
	ptc_checkpoint();
	pc->list = NULL;
	pc->pmu = NULL;
	pc->cfg.live = 0;
	pc->direct = 0;
	for (column = 0; column < PTC_COLUMNS; column++) {
		events[column] = pc->counters[column].event;
		pc->counters[column].event = NULL;
	}
	local_irq_enable();

	for (column = 0; column < PTC_COLUMNS; column++) {
		if (events[column])
			perf_event_release_kernel(events[column]);
	}

	return 0;
}

static bool any_cpu_has_state(unsigned int column, enum ptc_state state)
{
	unsigned int cpu;

	lockdep_assert_cpus_held();
	for_each_online_cpu(cpu) {
		if (per_cpu(ptc_cpus, cpu).counters[column].state == state)
			return true;
	}

	return false;
}

static int log_if_missing(const struct ptc_list *list, unsigned int column)
{
	bool cycles = column == PTC_CYCLES;
	size_t pos = cycles ? 0 : ptc_list_item_pos(list, column);

	if (any_cpu_has_state(column, PTC_NO_FREE_COUNTER))
		return ptc_log_error(cycles ? PTC_ERR_NO_CYCLES : PTC_ERR_NO_COUNTER,
				     list->names, pos);
	if (any_cpu_has_state(column, PTC_FAILED))
		return ptc_log_error(PTC_ERR_REFUSED, list->names, pos);

	return 0;
}

/* Logs each counter that we could not get. Returns the errno of the first. */
static int log_missing_counters(const struct ptc_list *list)
{
	int first = log_if_missing(list, PTC_CYCLES);
	unsigned int n;

	for (n = 0; n < list->nr_items; n++) {
		int err = log_if_missing(list, n);

		first = first ?: err;
	}

	if (list->policy == PTC_DEFAULT && any_cpu_has_state(PTC_CYCLES, PTC_NO_PMU))
		ptc_log_error(PTC_ERR_NO_PMU, list->names, 0);

	return first;
}

/**
 * ptc_claim_counters() - start counting on every CPU, now and when it comes up
 * @list:	what to count; it must stay until ptc_release_counters()
 * @may_fail:	give everything back if a CPU has no room for a strict list
 *
 * Return: 0, or an errno.
 */
int ptc_claim_counters(const struct ptc_list *list, bool may_fail)
{
	int ret;

	claimed_list = list;

	cpus_read_lock();
	ret = cpuhp_setup_state_cpuslocked(CPUHP_AP_ONLINE_DYN, "trace/perf_counters:online",
					   ptc_cpu_online, ptc_cpu_offline);
	if (ret < 0) {
		cpus_read_unlock();
		return ret;
	}
	hotplug_state = ret;
	ret = log_missing_counters(list);
	cpus_read_unlock();

	if (!ret || !may_fail || list->policy != PTC_STRICT)
		return 0;

	ptc_release_counters();
	return ret;
}

void ptc_release_counters(void)
{
	unsigned int cpu, column;

	cpuhp_remove_state(hotplug_state);

	/* Totals outlast hotplug, but the next list may give them other meanings. */
	for_each_possible_cpu(cpu) {
		for (column = 0; column < PTC_COLUMNS; column++)
			per_cpu(ptc_cpus, cpu).counters[column] = (struct ptc_counter){ };
	}
}
