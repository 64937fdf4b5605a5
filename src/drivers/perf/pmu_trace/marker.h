/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Markers from user space: taking the text, and making it safe to print.
 */
#ifndef _PMU_TRACE_MARKER_H
#define _PMU_TRACE_MARKER_H

#include <linux/fs.h>

ssize_t pmu_trace_marker_write(struct file *file, const char __user *buf, size_t count,
			       loff_t *pos);

#endif /* _PMU_TRACE_MARKER_H */
