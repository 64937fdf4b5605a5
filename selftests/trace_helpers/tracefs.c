// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "tracefs.h"

char *tracefs_file(const char *name)
{
	static const char *root;

	if (!root)
		root = exists("/sys/kernel/tracing/events") ? "/sys/kernel" : DEBUGFS;
	return text("%s/tracing/%s", root, name);
}

int try_create_instance(const char *instance)
{
	return try_make_directory(instance) ?:
	       /* On older kernels, a resize before any use leaves the top-level buffer tiny. */
	       try_write(text("%s/events/sched/sched_switch/enable", instance), "0") ?:
	       /* This is inherited, and without it a full buffer drops records unannounced. */
	       try_write(text("%s/options/overwrite", instance), "1");
}

char *create_instance(void)
{
	static int serial;
	char *instance = tracefs_file(text("instances/selftest-%d-%d", getpid(), serial++));
	int error = try_create_instance(instance);

	if (error)
		die("cannot create %s: %s", instance, strerror(error));
	/* The default clock need not agree between CPUs. */
	write_file(text("%s/trace_clock", instance), "mono");
	return instance;
}
