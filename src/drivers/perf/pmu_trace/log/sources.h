/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The file "log_sources".
 */
#ifndef _PMU_LOG_SOURCES_H
#define _PMU_LOG_SOURCES_H

#include <linux/fs.h>

extern const struct file_operations pmu_log_sources_fops;

#endif /* _PMU_LOG_SOURCES_H */
