// SPDX-License-Identifier: GPL-2.0
/*
 * The two debugfs files that scripts for Qualcomm's kernels write to. They have
 * no state of their own.
 */

#include <linux/debugfs.h>
#include <linux/init.h>
#include <linux/kernel.h>
#include <linux/perf/pmu_trace.h>
#include <linux/security.h>

#define SYSTEM	"perf_trace_counters"
#define EVENT	"sched_switch_with_ctrs"

static int enabled_open(struct inode *inode, struct file *file)
{
	return security_locked_down(LOCKDOWN_TRACEFS);
}

static ssize_t enabled_read(struct file *file, char __user *buf, size_t len, loff_t *pos)
{
	struct trace_event_file *event = trace_get_event_file(NULL, SYSTEM, EVENT);
	unsigned long flags;
	bool on;

	if (IS_ERR(event))
		return PTR_ERR(event);

	flags = READ_ONCE(event->flags);
	trace_put_event_file(event);

	/* An event that only feeds a trigger is enabled, and soft-disabled too. */
	on = (flags & EVENT_FILE_FL_ENABLED) && !(flags & EVENT_FILE_FL_SOFT_DISABLED);

	return simple_read_from_buffer(buf, len, pos, on ? "1\n" : "0\n", 2);
}

static ssize_t enabled_write(struct file *file, const char __user *buf, size_t len, loff_t *pos)
{
	bool on;

	return kstrtobool_from_user(buf, len, &on) ?:
	       trace_set_clr_event(SYSTEM, EVENT, on) ?: (ssize_t)len;
}

static const struct file_operations enabled_fops = {
	.open	= enabled_open,
	.read	= enabled_read,
	.write	= enabled_write,
	.llseek	= default_llseek,
};

static int __init ptc_debugfs_init(void)
{
	debugfs_create_file("enabled", 0640, debugfs_create_dir("perf_debug_tp", NULL),
			    NULL, &enabled_fops);
	debugfs_create_file("trace_marker", 0220, debugfs_create_dir("msm_perf", NULL),
			    NULL, &pmu_trace_marker_fops);
	return 0;
}
late_initcall(ptc_debugfs_init);
