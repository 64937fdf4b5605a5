// SPDX-License-Identifier: GPL-2.0
/*
 * Performance counters as trace events: the files in tracefs.
 */

#include <linux/security.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <linux/tracefs.h>

#include "perf_trace.h"
#include "perf_trace_error.h"

#define MAX_LIST_WRITE	4096

/* tracefs checks for lockdown only when a file is made, and it may come later. */
static int open_seq_file(struct file *file, int (*show)(struct seq_file *, void *))
{
	return security_locked_down(LOCKDOWN_TRACEFS) ?: single_open(file, show, NULL);
}

/* A stream has no position, so threads that share it take no lock to write. */
int ptc_open_stream(struct inode *inode, struct file *file)
{
	return security_locked_down(LOCKDOWN_TRACEFS) ?: stream_open(inode, file);
}

static int counters_show(struct seq_file *m, void *unused)
{
	seq_printf(m, "%s\n", ptc_list_text(ptc_lock_list()));
	ptc_unlock_list();

	return 0;
}

static int counters_open(struct inode *inode, struct file *file)
{
	return open_seq_file(file, counters_show);
}

static ssize_t counters_write(struct file *file, const char __user *buf, size_t len, loff_t *pos)
{
	char *text;
	int err;

	if (!len)
		return 0;
	if (len > MAX_LIST_WRITE)
		return ptc_log_error(PTC_ERR_TOO_LONG, "...", 0);

	text = memdup_user_nul(buf, len);
	if (IS_ERR(text))
		return PTR_ERR(text);

	err = ptc_set_list(text, len);
	kfree(text);

	return err ?: (ssize_t)len;
}

static const struct file_operations counters_fops = {
	.open		= counters_open,
	.read		= seq_read,
	.write		= counters_write,
	.llseek		= seq_lseek,
	.release	= single_release,
};

static int status_open(struct inode *inode, struct file *file)
{
	return open_seq_file(file, ptc_status_show);
}

static const struct file_operations status_fops = {
	.open		= status_open,
	.read		= seq_read,
	.llseek		= seq_lseek,
	.release	= single_release,
};

static ssize_t flush_write(struct file *file, const char __user *buf, size_t len, loff_t *pos)
{
	ptc_flush();
	return len;
}

static const struct file_operations flush_fops = {
	.open		= ptc_open_stream,
	.write		= flush_write,
};

void __init ptc_create_file(const char *name, umode_t mode, const struct file_operations *fops)
{
	static struct dentry *dir __initdata;

	/* Under lockdown there is no directory, and rightly no file. */
	if (!dir)
		dir = tracefs_create_dir("perf_trace_counters", NULL);
	if (dir)
		tracefs_create_file(name, mode, dir, NULL, fops);
}

void __init ptc_create_control_files(void)
{
	ptc_create_file("counters", 0640, &counters_fops);
	ptc_create_file("status", 0440, &status_fops);
	ptc_create_file("flush", 0220, &flush_fops);
}
