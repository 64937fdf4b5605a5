/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The control files.
 */
#ifndef _PMU_TRACE_FILES_H
#define _PMU_TRACE_FILES_H

#include <linux/seq_file.h>

int pmu_trace_create_files(void);
int pmu_trace_open_seq_file(struct file *file, int (*show)(struct seq_file *, void *));
ssize_t pmu_trace_write_list(const char __user *buf, size_t len, int (*set)(char *, size_t));

#endif /* _PMU_TRACE_FILES_H */
