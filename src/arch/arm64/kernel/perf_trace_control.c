// SPDX-License-Identifier: GPL-2.0
/*
 * Performance counters as trace events: when to count, and which list.
 *
 * Counters are held, and the scheduler is probed, only while an event has a
 * user. The list cannot change in that time, so the CPUs read it unlocked.
 *
 * Lock order:
 *
 *   event_mutex
 *     control_lock
 *       tracepoints_mutex
 *         cpu_hotplug_lock
 *           perf's locks
 */

#define pr_fmt(fmt) "perf_trace_counters: " fmt

#include <linux/init.h>
#include <linux/mutex.h>
#include <linux/slab.h>

#include "perf_trace.h"
#include "perf_trace_error.h"

/* Protects the three variables below. */
static DEFINE_MUTEX(control_lock);
/* NULL until the PMUs have probed. Till then, users are only counted. */
static struct ptc_list *list;
static unsigned int users;
static bool running;

static char *boot_list __initdata;

static int start(bool may_fail)
{
	int err;

	lockdep_assert_held(&control_lock);

	/* The probe comes first, so that no switch hides inside a first slice. */
	err = ptc_attach_probe();
	if (err)
		return err;

	err = ptc_claim_counters(list, may_fail);
	if (err)
		ptc_detach_probe();

	running = !err;
	return err;
}

/* A probe that is still under way finds its CPU counting nothing. */
static void stop(void)
{
	lockdep_assert_held(&control_lock);

	ptc_release_counters();
	ptc_detach_probe();
	running = false;
}

int ptc_get(void)
{
	int err = 0;

	mutex_lock(&control_lock);
	if (list && !running)
		err = start(true);
	if (!err)
		users++;
	mutex_unlock(&control_lock);

	return err;
}

void ptc_put(void)
{
	mutex_lock(&control_lock);
	if (!--users && running)
		stop();
	mutex_unlock(&control_lock);
}

/* Takes the same arguments as ptc_list_parse(). */
int ptc_set_list(char *text, size_t len)
{
	struct ptc_list *new = ptc_list_parse(text, len);
	int err = 0;

	if (IS_ERR(new))
		return PTR_ERR(new);

	mutex_lock(&control_lock);
	if (running)
		err = ptc_log_error(PTC_ERR_BUSY, ptc_list_text(new), 0);
	else
		swap(list, new);
	mutex_unlock(&control_lock);

	kfree(new);
	return err;
}

/* Until ptc_unlock_list(), the list stays and counting neither starts nor stops. */
const struct ptc_list *ptc_lock_list(void)
{
	mutex_lock(&control_lock);
	return list;
}

void ptc_unlock_list(void)
{
	mutex_unlock(&control_lock);
}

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
		if (!ptc_set_list(boot_list, strlen(boot_list)))
			return 0;
		pr_warn("bad list \"%s\", using the default; see error_log\n", boot_list);
	}

	return ptc_set_list(none, 0);
}

/* Runs after deferred probing, which a PMU may have needed. */
static int __init ptc_control_init(void)
{
	unsigned int cpu;
	int err;

	/* Meet each cluster now: it may be offline when a list names it. */
	for_each_online_cpu(cpu)
		ptc_pmu_of(cpu);

	err = set_first_list();
	if (err)
		return err;
	ptc_create_control_files();

	/* It is too late to refuse those who came by trace_event=. */
	mutex_lock(&control_lock);
	if (users && !running)
		err = start(false);
	mutex_unlock(&control_lock);

	return err;
}
late_initcall_sync(ptc_control_init);
