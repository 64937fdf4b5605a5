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
#include <linux/mutex.h>
#include <linux/perf_event.h>
#include <linux/slab.h>

#include "consumer.h"
#include "control.h"
#include "error.h"
#include "hotplug.h"

/* Protects the variables below, and each consumer's count of users. */
static DEFINE_MUTEX(control_lock);
/* NULL until the PMUs have probed. */
static struct pmu_trace_list *list;
static bool running;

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

static int start_if_needed(bool may_fail)
{
	int err;

	if (running || !list || !pmu_trace_has_consumers())
		return 0;

	err = pmu_trace_start_cpus(list, may_fail);
	running = !err;
	return err;
}

static void stop_if_unused(void)
{
	if (running && !pmu_trace_has_consumers()) {
		pmu_trace_stop_cpus();
		running = false;
	}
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

	mutex_lock(&control_lock);
	err = pmu_trace_add_user(consumer);
	if (!err) {
		err = start_if_needed(true);
		if (err)
			pmu_trace_remove_user(consumer);
	}
	mutex_unlock(&control_lock);

	return err;
}

void pmu_trace_put(struct pmu_trace_consumer *consumer)
{
	mutex_lock(&control_lock);
	pmu_trace_remove_user(consumer);
	stop_if_unused();
	mutex_unlock(&control_lock);
}

/* trace_event_reg(), with each user of the event as a user of @consumer. */
int pmu_trace_event_reg(struct pmu_trace_consumer *consumer, struct trace_event_call *call,
			enum trace_reg type, void *data)
{
	bool coming = type == TRACE_REG_REGISTER || type == TRACE_REG_PERF_REGISTER;
	bool going = type == TRACE_REG_UNREGISTER || type == TRACE_REG_PERF_UNREGISTER;
	int err = coming ? pmu_trace_get(consumer) : 0;

	if (err)
		return err;

	err = trace_event_reg(call, type, data);
	if (going || (coming && err))
		pmu_trace_put(consumer);

	return err;
}

/*
 * perf lets anybody count a tracepoint's hits, which here would claim counters
 * on every CPU. An inherited event was checked when its parent was opened.
 */
int pmu_trace_perf_permission(struct perf_event *event)
{
	return event->parent || perfmon_capable() ? 0 : -EPERM;
}
