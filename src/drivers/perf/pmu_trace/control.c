// SPDX-License-Identifier: GPL-2.0
/*
 * Which list is in force, and when it is counted.
 *
 * Counters are held only while a consumer has a user. The list cannot change
 * in that time, so the CPUs read it unlocked.
 *
 * Lock order:
 *
 *   event_mutex
 *     control_lock
 *       tracepoints_mutex
 *         cpu_hotplug_lock
 *           perf's locks
 */

#include <linux/capability.h>
#include <linux/cpu.h>
#include <linux/cpuhotplug.h>
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/perf_event.h>
#include <linux/slab.h>

#include "consumer.h"
#include "control.h"
#include "cpu.h"
#include "error.h"
#include "pmu.h"

/* Protects the variables below, and each consumer's count of users. */
static DEFINE_MUTEX(control_lock);
/* NULL until the PMUs have probed. */
static struct pmu_trace_list *list;
static bool running;
/* Valid while running. */
static const struct pmu_trace_source *source;
static enum cpuhp_state hotplug_state;

/* Takes the same arguments as pmu_trace_list_parse(). */
int pmu_trace_set_list(char *text, size_t len)
{
	struct pmu_trace_list *new = pmu_trace_list_parse(text, len);
	int err = 0;

	if (IS_ERR(new))
		return PTR_ERR(new);

	mutex_lock(&control_lock);
	if (running)
		err = pmu_trace_log_error(ERR_BUSY, pmu_trace_list_text(new), 0);
	else
		swap(list, new);
	mutex_unlock(&control_lock);

	kfree(new);
	return err;
}

/* Counting never starts again. */
void pmu_trace_free_list(void)
{
	mutex_lock(&control_lock);
	if (!running) {
		kfree(list);
		list = NULL;
	}
	mutex_unlock(&control_lock);
}

/* Until pmu_trace_unlock_list(), the list stays and counting neither starts nor stops. */
const struct pmu_trace_list *pmu_trace_lock_list(void)
{
	mutex_lock(&control_lock);
	return list;
}

void pmu_trace_unlock_list(void)
{
	mutex_unlock(&control_lock);
}

/*
 * A kernel counter stays dead once its CPU has been offline. So each CPU starts
 * its source in a hotplug callback, which runs on that CPU and never fails.
 */
static int start_cpu(unsigned int cpu)
{
	struct pmu_trace_cpu *pc = per_cpu_ptr(&pmu_trace_cpus, cpu);

	pc->pmu = pmu_trace_pmu_of(cpu);
	pc->layout = (struct pmu_trace_layout){
		.names	= list->names,
		.inst	= PMU_TRACE_NO_COLUMN,
	};
	source->start(pc, list);

	local_irq_disable();
	pmu_trace_set_source(pc, source);
	pmu_trace_start_consumers();
	local_irq_enable();

	return 0;
}

static int stop_cpu(unsigned int cpu)
{
	local_irq_disable();
	pmu_trace_stop_consumers();
	pmu_trace_set_source(per_cpu_ptr(&pmu_trace_cpus, cpu), NULL);
	local_irq_enable();

	if (source->stop)
		source->stop();

	return 0;
}

static void stop_cpus(void)
{
	cpuhp_remove_state(hotplug_state);
	running = false;
}

/* With @may_fail, gives everything back if a CPU has no room for a strict list. */
static int start_if_needed(bool may_fail)
{
	int ret;

	if (running || !list || !pmu_trace_has_consumers())
		return 0;

	source = list->policy == PMU_TRACE_PASSIVE ? &pmu_trace_passive : &pmu_trace_claimed;

	cpus_read_lock();
	ret = cpuhp_setup_state_cpuslocked(CPUHP_AP_ONLINE_DYN, "trace/perf_counters:online",
					   start_cpu, stop_cpu);
	if (ret < 0) {
		cpus_read_unlock();
		return ret;
	}
	hotplug_state = ret;
	running = true;
	ret = source->check ? source->check(list) : 0;
	cpus_read_unlock();

	if (!ret || !may_fail || list->policy != PMU_TRACE_STRICT)
		return 0;

	stop_cpus();
	return ret;
}

/* It is too late to refuse the users that came by trace_event=. */
int __init pmu_trace_start_for_boot(void)
{
	int err;

	mutex_lock(&control_lock);
	err = start_if_needed(false);
	mutex_unlock(&control_lock);

	return err;
}

/**
 * pmu_trace_get() - add a user to a consumer, and count for it
 * @consumer:	must stay until the matching pmu_trace_put()
 *
 * Return: 0, or an errno. If a counter was missing, error_log says which.
 */
int pmu_trace_get(struct pmu_trace_consumer *consumer)
{
	int err;

	/* An enabled event does not hold its module. */
	if (!try_module_get(THIS_MODULE))
		return -ENODEV;

	mutex_lock(&control_lock);
	err = pmu_trace_add_user(consumer);
	if (!err) {
		err = start_if_needed(true);
		if (err)
			pmu_trace_remove_user(consumer);
	}
	mutex_unlock(&control_lock);

	if (err)
		module_put(THIS_MODULE);

	return err;
}

void pmu_trace_put(struct pmu_trace_consumer *consumer)
{
	mutex_lock(&control_lock);
	pmu_trace_remove_user(consumer);
	if (running && !pmu_trace_has_consumers())
		stop_cpus();
	mutex_unlock(&control_lock);

	/* The code stays until we return: removing its events takes event_mutex. */
	module_put(THIS_MODULE);
}

/*
 * perf lets anybody count a tracepoint's hits, which here would claim counters
 * on every CPU. An inherited event was checked when its parent was opened.
 */
static int check_perf_user(struct trace_event_call *call, struct perf_event *event)
{
	return event->parent || perfmon_capable() ? 0 : -EPERM;
}

/* Not TRACE_EVENT_PERF_PERM(): that is an initcall, and an event may be used before. */
static int check_first_perf_user(struct trace_event_call *call)
{
	call->perf_perm = check_perf_user;

	return perfmon_capable() ? 0 : -EPERM;
}

/* trace_event_reg(), with each user of the event as a user of @consumer. */
int pmu_trace_event_reg(struct pmu_trace_consumer *consumer, struct trace_event_call *call,
			enum trace_reg type, void *data)
{
	bool coming = type == TRACE_REG_REGISTER || type == TRACE_REG_PERF_REGISTER;
	bool going = type == TRACE_REG_UNREGISTER || type == TRACE_REG_PERF_UNREGISTER;
	int err = type == TRACE_REG_PERF_REGISTER ? check_first_perf_user(call) : 0;

	if (!err && coming)
		err = pmu_trace_get(consumer);
	if (err)
		return err;

	err = trace_event_reg(call, type, data);
	if (going || (coming && err))
		pmu_trace_put(consumer);

	return err;
}
