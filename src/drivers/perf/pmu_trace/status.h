/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The text of the status file: what each CPU counts, or why not.
 */
#ifndef _PMU_TRACE_STATUS_H
#define _PMU_TRACE_STATUS_H

#include <linux/seq_file.h>

int pmu_trace_status_show(struct seq_file *m, void *unused);

#endif /* _PMU_TRACE_STATUS_H */
