// SPDX-License-Identifier: GPL-2.0
/*
 * The entries in error_log.
 */

#include <linux/errno.h>
#include <linux/stddef.h>

#include "error.h"
#include "seam.h"

/* error_log keeps a pointer to this table. */
static const char * const messages[] = {
	[ERR_TOO_LONG]		= "The list or an event in it is too long",
	[ERR_BAD_CHARACTER]	= "Not a printable ASCII character",
	[ERR_NO_EVENT]		= "An event is missing",
	[ERR_TOO_MANY]		= "Too many events: six at most",
	[ERR_BAD_CLUSTER]	= "An event for one cluster is written PMU/EVENT/",
	[ERR_BAD_MODE]		= "Unknown mode: use :u or :k",
	[ERR_UNKNOWN_EVENT]	= "Unknown event name",
	[ERR_UNKNOWN_PMU]	= "Unknown PMU name",
	[ERR_TOO_WIDE]		= "Event number is too wide for the PMU",
	[ERR_UNSUPPORTED]	= "No CPU has this event",
	[ERR_NO_PMU]		= "No PMU to count with",
	[ERR_BUSY]		= "The list cannot change while an event is enabled",
	[ERR_NO_CYCLES]		= "No free counter for cycles",
	[ERR_NO_COUNTER]	= "No free counter for this event",
	[ERR_REFUSED]		= "perf could not create a counter",
	[ERR_NO_MEMORY]		= "Out of memory",
	[ERR_UNKNOWN_SOURCE]	= "Unknown source: use switch, wakeup, irq, marker or syscall",
};

static int error_to_errno(enum pmu_trace_error error)
{
	switch (error) {
	case ERR_UNSUPPORTED:
		return -ENOENT;
	case ERR_NO_PMU:
		return -ENODEV;
	case ERR_BUSY:
		return -EBUSY;
	case ERR_NO_CYCLES:
	case ERR_NO_COUNTER:
		return -ENOSPC;
	case ERR_REFUSED:
		return -EIO;
	case ERR_NO_MEMORY:
		return -ENOMEM;
	default:
		return -EINVAL;
	}
}

/* Logs @text with a caret under @pos, and returns the errno for @error. */
int pmu_trace_log_error(enum pmu_trace_error error, const char *text, size_t pos)
{
	pmu_trace_put_error(messages, error, text, pos);
	return error_to_errno(error);
}
