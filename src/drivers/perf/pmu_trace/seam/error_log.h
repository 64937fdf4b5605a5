/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The module's own error_log, since it cannot write to that of tracefs.
 */
#ifndef _PMU_TRACE_ERROR_LOG_H
#define _PMU_TRACE_ERROR_LOG_H

#include <linux/fs.h>

void pmu_trace_add_to_error_log(const char *place, const char *message, const char *text,
				size_t pos);
void pmu_trace_clear_error_log(void);

extern const struct file_operations pmu_trace_error_log_fops;

#endif /* _PMU_TRACE_ERROR_LOG_H */
