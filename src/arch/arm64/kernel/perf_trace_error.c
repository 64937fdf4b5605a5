// SPDX-License-Identifier: GPL-2.0
/*
 * Performance counters as trace events: the entries in error_log.
 */

#include <linux/errno.h>

#include "../../../kernel/trace/trace.h"
#include "perf_trace_error.h"

/* error_log keeps a pointer to this table. */
static const char * const messages[] = {
	[PTC_ERR_TOO_LONG]	= "The list or an event in it is too long",
	[PTC_ERR_BAD_CHARACTER]	= "Not a printable ASCII character",
	[PTC_ERR_NO_EVENT]	= "An event is missing",
	[PTC_ERR_TOO_MANY]	= "Too many events: six at most",
	[PTC_ERR_BAD_CLUSTER]	= "An event for one cluster is written PMU/EVENT/",
	[PTC_ERR_BAD_MODE]	= "Unknown mode: use :u or :k",
	[PTC_ERR_UNKNOWN_EVENT]	= "Unknown event name",
	[PTC_ERR_UNKNOWN_PMU]	= "Unknown PMU name",
	[PTC_ERR_TOO_WIDE]	= "Event number is too wide for the PMU",
	[PTC_ERR_UNSUPPORTED]	= "No CPU has this event",
	[PTC_ERR_NO_PMU]	= "No PMU to count with",
	[PTC_ERR_BUSY]		= "The list cannot change while an event is enabled",
	[PTC_ERR_NO_CYCLES]	= "No free counter for cycles",
	[PTC_ERR_NO_COUNTER]	= "No free counter for this event",
	[PTC_ERR_REFUSED]	= "perf could not create a counter",
	[PTC_ERR_NO_MEMORY]	= "Out of memory",
};

static int error_to_errno(enum ptc_error error)
{
	switch (error) {
	case PTC_ERR_UNSUPPORTED:
		return -ENOENT;
	case PTC_ERR_NO_PMU:
		return -ENODEV;
	case PTC_ERR_BUSY:
		return -EBUSY;
	case PTC_ERR_NO_CYCLES:
	case PTC_ERR_NO_COUNTER:
		return -ENOSPC;
	case PTC_ERR_REFUSED:
		return -EIO;
	case PTC_ERR_NO_MEMORY:
		return -ENOMEM;
	default:
		return -EINVAL;
	}
}

/* Logs @text with a caret under @pos, and returns the errno for @error. */
int ptc_log_error(enum ptc_error error, const char *text, size_t pos)
{
	tracing_log_err(NULL, "perf_trace_counters", text, (const char **)messages, error, pos);
	return error_to_errno(error);
}
