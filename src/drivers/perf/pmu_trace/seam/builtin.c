// SPDX-License-Identifier: GPL-2.0
/*
 * The seam of the built-in tracer, which lives in tracefs.
 */

#include <linux/init.h>
#include <linux/tracefs.h>

#include "../seam.h"

/* Under lockdown there is no directory, and rightly no file. The events work without. */
static struct dentry *dir;

int __init pmu_trace_make_dir(void)
{
	dir = tracefs_create_dir(PMU_TRACE_DIR_NAME, NULL);
	return 0;
}

int __init pmu_trace_make_file(const char *name, umode_t mode, const struct file_operations *fops)
{
	if (dir)
		tracefs_create_file(name, mode, dir, NULL, fops);

	return 0;
}

void pmu_trace_remove_dir(void)
{
	tracefs_remove(dir);
}

void pmu_trace_put_error(const char * const *messages, u8 error, const char *text, size_t pos)
{
	tracing_log_err(NULL, PMU_TRACE_DIR_NAME, text, (const char **)messages, error, pos);
}
