/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The files in tracefs.
 */
#ifndef _PMU_TRACE_FILES_H
#define _PMU_TRACE_FILES_H

void pmu_trace_create_files(void);

#endif /* _PMU_TRACE_FILES_H */
