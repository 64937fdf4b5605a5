/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the tracer takes from the kernel that no public header declares.
 */
#ifndef _PMU_TRACE_SEAM_H
#define _PMU_TRACE_SEAM_H

#include <linux/trace_events.h>

/* struct print_entry, from kernel/trace/trace_entries.h. The text ends with a NUL. */
struct ftrace_marker {
	struct trace_entry entry;
	unsigned long ip;
	char text[];
};

struct trace_array;

/* From kernel/trace/trace.h. */
void tracing_log_err(struct trace_array *tr, const char *loc, const char *cmd,
		     const char **errs, u8 type, u16 pos);

#endif /* _PMU_TRACE_SEAM_H */
