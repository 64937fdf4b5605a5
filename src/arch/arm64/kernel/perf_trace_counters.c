// SPDX-License-Identifier: GPL-2.0
/*
 * sched_switch_with_ctrs: a record for each time slice, as Qualcomm's kernels
 * have it. This is one consumer of the core in drivers/perf/pmu_trace.
 *
 * A slice is what one task counted on one CPU, up to a context switch or a
 * checkpoint. Each starts from the very reading that ended the one before, so
 * a task's records add up to exactly what it counted.
 *
 * The counters are read once, ahead of the tracepoint. TP_fast_assign() could
 * not do that: it runs once for each recorder, and not at all for some records.
 */

#include <linux/math64.h>
#include <linux/perf_event.h>
#include <linux/rculist.h>
#include <linux/slab.h>
#include <linux/smp.h>
#include <trace/events/sched.h>

#define CREATE_TRACE_POINTS
#include "perf_trace_counters.h"

/* Bounds the time that one slice can keep interrupts off. */
#define MAX_RECORDS_PER_SLICE	1024

/* So that a wrapped buffer still says what its columns mean. */
#define SLICES_PER_CFG		256

/**
 * struct ptc_cpu - one CPU's open slice
 * @reading:	where it began
 * @plain_slices: how many more may be recorded with no further thought
 * @started:	whether the core counts for us on this CPU
 * @was_live:	whether any column was counting at @reading
 * @base:	add to @reading for totals that carry on across hotplug
 * @cfg_version: the version of the layout that was last announced
 * @cfg_due_in:	slices until the next announcement, beyond @plain_slices
 * @cfg_owed_to_perf: whether the tracepoint's users have yet to get it
 *
 * Only the CPU itself changes this, and with interrupts off.
 */
struct ptc_cpu {
	struct pmu_trace_reading reading;
	unsigned int plain_slices;
	bool started;
	bool was_live;
	u64 base[PMU_TRACE_COLUMNS];
	u32 cfg_version;
	unsigned int cfg_due_in;
	bool cfg_owed_to_perf;
};

static DEFINE_PER_CPU_ALIGNED(struct ptc_cpu, ptc_cpus);

/*
 * A trace instance that has sched_switch_ctrs_cfg on. It may be paused or
 * filter by pid, so each is offered the record until it takes one. That cannot
 * go through the tracepoint, which would repeat it to all the others.
 */
struct cfg_instance {
	struct list_head node;
	struct trace_event_file *file;
	bool __percpu *owed;
};

/* Both change under event_mutex, and are read with interrupts off. */
static struct list_head cfg_instances __read_mostly = LIST_HEAD_INIT(cfg_instances);
static bool cfg_has_perf_users __read_mostly;

#define for_each_cfg_instance(pos) \
	list_for_each_entry_rcu(pos, &cfg_instances, node, irqs_disabled())

/* Returns whether anybody is still owed the record. */
static bool offer_cfg(struct ptc_cpu *pc)
{
	const struct pmu_trace_layout *layout = pmu_trace_layout();
	struct cfg_instance *instance;
	int cpu = smp_processor_id();
	bool taken = false, owed;

	if (pc->cfg_owed_to_perf) {
		trace_sched_switch_ctrs_cfg(cpu, layout, &taken);
		pc->cfg_owed_to_perf = !taken && READ_ONCE(cfg_has_perf_users);
	}
	owed = pc->cfg_owed_to_perf;

	for_each_cfg_instance(instance) {
		if (!__this_cpu_read(*instance->owed))
			continue;

		taken = false;
		trace_event_raw_event_sched_switch_ctrs_cfg(instance->file, cpu, layout, &taken);
		__this_cpu_write(*instance->owed, !taken);
		owed |= !taken;
	}

	return owed;
}

static void owe_cfg_to_all(struct ptc_cpu *pc)
{
	struct cfg_instance *instance;

	pc->cfg_version = pmu_trace_layout()->version;
	pc->cfg_due_in = SLICES_PER_CFG;
	pc->cfg_owed_to_perf = true;
	for_each_cfg_instance(instance)
		__this_cpu_write(*instance->owed, true);
}

/* Makes the next slice go through record_any_slice(). */
static void end_plain_slices(struct ptc_cpu *pc)
{
	pc->cfg_due_in += pc->plain_slices;
	pc->plain_slices = 0;
}

/* Runs ahead of each slice's record, but for the plain ones that it allows. */
static void keep_cfg_current(struct ptc_cpu *pc, bool recording)
{
	end_plain_slices(pc);
	if (!pc->cfg_due_in || pc->cfg_version != pmu_trace_layout()->version)
		owe_cfg_to_all(pc);
	if (recording)
		pc->cfg_due_in--;
	if (!offer_cfg(pc))
		swap(pc->plain_slices, pc->cfg_due_in);
}

static u64 records_needed(const struct pmu_trace_slice *slice)
{
	u64 largest = slice->ns;
	unsigned int column;

	for (column = 0; column < PMU_TRACE_COLUMNS; column++)
		largest = max(largest, slice->count[column]);

	return largest <= U32_MAX ? 1 : div_u64(largest - 1, U32_MAX) + 1;
}

static u64 take_share(u64 *rest, u32 shares)
{
	u64 share = div_u64(*rest, shares);

	*rest -= share;
	return share;
}

/* Spreads @slice over as many records as 32 bits need. All but the last are checkpoints. */
static void record_in_parts(const struct pmu_trace_slice *slice, struct task_struct *prev,
			    struct task_struct *next)
{
	struct pmu_trace_slice rest = *slice, part = *slice;
	u64 records = records_needed(slice);
	unsigned int column;

	if (records > MAX_RECORDS_PER_SLICE) {
		rest = (struct pmu_trace_slice){ .ns = min_t(u64, slice->ns, U32_MAX) };
		records = 1;
	}

	for (; records > 1; records--) {
		part.ns = take_share(&rest.ns, records);
		for (column = 0; column < PMU_TRACE_COLUMNS; column++)
			part.count[column] = take_share(&rest.count[column], records);
		trace_sched_switch_with_ctrs(prev, prev, &part);
	}

	trace_sched_switch_with_ctrs(prev, next, &rest);
}

static noinline void record_any_slice(struct ptc_cpu *pc, struct task_struct *prev,
				      struct task_struct *next)
{
	bool recording;

	if (!pc->started)
		return;

	recording = pc->was_live || pmu_trace_layout()->live;
	pc->was_live = pmu_trace_layout()->live;
	keep_cfg_current(pc, recording);
	if (recording)
		record_in_parts(&pc->reading.slice, prev, next);
}

static __always_inline void close_slice(struct task_struct *prev, struct task_struct *next)
{
	struct ptc_cpu *pc = this_cpu_ptr(&ptc_cpus);

	if (likely(pmu_trace_read(&pc->reading) && pc->plain_slices)) {
		pc->plain_slices--;
		trace_sched_switch_with_ctrs(prev, next, &pc->reading.slice);
	} else {
		record_any_slice(pc, prev, next);
	}
}

static void ptc_sched_switch(void *unused, bool preempt, struct task_struct *prev,
			     struct task_struct *next, unsigned int prev_state)
{
	close_slice(prev, next);
}

/* Closes this CPU's slice, and lets the task run on. */
static void checkpoint(void)
{
	close_slice(current, current);
}

/* A checkpoint, with interrupts off, that gives each column's running total. */
void ptc_checkpoint(u64 *totals)
{
	struct ptc_cpu *pc = this_cpu_ptr(&ptc_cpus);
	unsigned int column;

	checkpoint();
	for (column = 0; column < PMU_TRACE_COLUMNS; column++)
		totals[column] = pc->base[column] + (pc->started ? pc->reading.total[column] : 0);
}

/* The default priority runs between the two probes that set_event_pid adds. */
static int slices_enable(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		memset(per_cpu(ptc_cpus, cpu).base, 0, sizeof_field(struct ptc_cpu, base));

	return register_trace_sched_switch(ptc_sched_switch, NULL);
}

static void slices_disable(void)
{
	unregister_trace_sched_switch(ptc_sched_switch, NULL);
}

/* The first slice begins here, so no other task's counts can be in it. */
static void slices_start(void)
{
	struct ptc_cpu *pc = this_cpu_ptr(&ptc_cpus);
	unsigned int column;

	pmu_trace_read(&pc->reading);
	for (column = 0; column < PMU_TRACE_COLUMNS; column++)
		pc->base[column] -= pc->reading.total[column];
	pc->started = true;
	pc->was_live = pmu_trace_layout()->live;
	owe_cfg_to_all(pc);
}

static void slices_stop(void)
{
	struct ptc_cpu *pc = this_cpu_ptr(&ptc_cpus);
	unsigned int column;

	checkpoint();
	for (column = 0; column < PMU_TRACE_COLUMNS; column++)
		pc->base[column] += pc->reading.total[column];
	pc->started = false;
	pc->plain_slices = 0;
}

static void slices_flush(void)
{
	struct ptc_cpu *pc = this_cpu_ptr(&ptc_cpus);

	pc->plain_slices = 0;
	pc->cfg_due_in = 0;
	checkpoint();
}

struct pmu_trace_consumer ptc_slices = {
	.enable		= slices_enable,
	.disable	= slices_disable,
	.start		= slices_start,
	.stop		= slices_stop,
	.flush		= slices_flush,
};

static void offer_first_cfg(void *info)
{
	struct ptc_cpu *pc = this_cpu_ptr(&ptc_cpus);
	struct cfg_instance *instance = info;

	__this_cpu_write(*instance->owed, true);
	if (pc->started && offer_cfg(pc))
		end_plain_slices(pc);
}

static int add_cfg_instance(struct trace_event_file *file)
{
	struct cfg_instance *instance = kzalloc_obj(*instance);
	int err;

	if (!instance)
		return -ENOMEM;

	instance->file = file;
	instance->owed = alloc_percpu(bool);
	err = instance->owed ? pmu_trace_get(&ptc_slices) : -ENOMEM;
	if (err) {
		free_percpu(instance->owed);
		kfree(instance);
		return err;
	}

	list_add_tail_rcu(&instance->node, &cfg_instances);
	on_each_cpu(offer_first_cfg, instance, true);
	return 0;
}

static void remove_cfg_instance(struct trace_event_file *file)
{
	struct cfg_instance *instance;

	list_for_each_entry(instance, &cfg_instances, node) {
		if (instance->file != file)
			continue;

		list_del_rcu(&instance->node);
		/* Whoever is walking the list has interrupts off. */
		kick_all_cpus_sync();
		free_percpu(instance->owed);
		kfree(instance);
		pmu_trace_put(&ptc_slices);
		return;
	}
}

/* A perf event hears nothing until it is first scheduled in. */
static void add_cfg_perf_event(struct perf_event *event)
{
	struct ptc_cpu *pc = this_cpu_ptr(&ptc_cpus);

	if (!event->total_time_running) {
		pc->cfg_owed_to_perf = true;
		end_plain_slices(pc);
	}
}

static int cfg_event_reg(struct trace_event_call *call, enum trace_reg type, void *data)
{
	int err;

	if (type == TRACE_REG_REGISTER)
		return add_cfg_instance(data);
	if (type == TRACE_REG_UNREGISTER) {
		remove_cfg_instance(data);
		return 0;
	}

	err = pmu_trace_event_reg(&ptc_slices, call, type, data);
	if (type == TRACE_REG_PERF_REGISTER || type == TRACE_REG_PERF_UNREGISTER)
		WRITE_ONCE(cfg_has_perf_users, type == TRACE_REG_PERF_REGISTER && !err);
	else if (type == TRACE_REG_PERF_ADD)
		add_cfg_perf_event(data);

	return err;
}

static int consumer_event_reg(struct trace_event_call *call, enum trace_reg type, void *data)
{
	if (call == &event_sched_switch_ctrs_cfg)
		return cfg_event_reg(call, type, data);

	return pmu_trace_event_reg(&ptc_slices, call, type, data);
}
