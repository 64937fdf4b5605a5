// SPDX-License-Identifier: GPL-2.0
/*
 * The consumers that have users, and the calls that reach all of them.
 *
 * The list is walked only with interrupts off, so a call to every CPU is a
 * grace period for it. It changes only while hotplug is held off, so each
 * start() on a CPU is matched by one stop().
 */

#include <linux/cpu.h>
#include <linux/rculist.h>
#include <linux/smp.h>

#include "consumer.h"
#include "cpu.h"

static LIST_HEAD(consumers);

#define for_each_consumer(pos) \
	list_for_each_entry_rcu(pos, &consumers, node, irqs_disabled())

static void start_on_this_cpu(void *info)
{
	struct pmu_trace_consumer *consumer = info;

	if (consumer->start && pmu_trace_cpu_is_started())
		consumer->start();
}

static void stop_on_this_cpu(void *info)
{
	struct pmu_trace_consumer *consumer = info;

	if (consumer->stop && pmu_trace_cpu_is_started())
		consumer->stop();
}

/* Its probes come first, so that no switch hides inside a first slice. */
static int attach(struct pmu_trace_consumer *consumer)
{
	int err = consumer->enable ? consumer->enable() : 0;

	if (err)
		return err;

	cpus_read_lock();
	list_add_tail_rcu(&consumer->node, &consumers);
	on_each_cpu(start_on_this_cpu, consumer, true);
	cpus_read_unlock();

	return 0;
}

static void detach(struct pmu_trace_consumer *consumer)
{
	cpus_read_lock();
	list_del_rcu(&consumer->node);
	on_each_cpu(stop_on_this_cpu, consumer, true);
	cpus_read_unlock();

	if (consumer->disable)
		consumer->disable();
}

int pmu_trace_add_user(struct pmu_trace_consumer *consumer)
{
	int err = consumer->needs ? pmu_trace_add_user(consumer->needs) : 0;

	if (err)
		return err;

	err = consumer->users ? 0 : attach(consumer);
	if (!err)
		consumer->users++;
	else if (consumer->needs)
		pmu_trace_remove_user(consumer->needs);

	return err;
}

void pmu_trace_remove_user(struct pmu_trace_consumer *consumer)
{
	if (!--consumer->users)
		detach(consumer);
	if (consumer->needs)
		pmu_trace_remove_user(consumer->needs);
}

bool pmu_trace_has_consumers(void)
{
	return !list_empty(&consumers);
}

void pmu_trace_start_consumers(void)
{
	struct pmu_trace_consumer *consumer;

	for_each_consumer(consumer)
		start_on_this_cpu(consumer);
}

void pmu_trace_stop_consumers(void)
{
	struct pmu_trace_consumer *consumer;

	for_each_consumer(consumer)
		stop_on_this_cpu(consumer);
}

static void flush_this_cpu(void *unused)
{
	struct pmu_trace_consumer *consumer;

	for_each_consumer(consumer) {
		if (consumer->flush)
			consumer->flush();
	}
}

void pmu_trace_flush(void)
{
	on_each_cpu(flush_this_cpu, NULL, true);
}

void pmu_trace_mark(const char *text, size_t len)
{
	struct pmu_trace_consumer *consumer;
	unsigned long flags;

	local_irq_save(flags);
	for_each_consumer(consumer) {
		if (consumer->marker)
			consumer->marker(text, len);
	}
	local_irq_restore(flags);
}
