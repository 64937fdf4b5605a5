/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The entries in error_log.
 */
#ifndef _PMU_TRACE_ERROR_H
#define _PMU_TRACE_ERROR_H

#include <linux/types.h>

/* Why a list was refused, or a counter could not be claimed. */
enum pmu_trace_error {
	ERR_NONE,
	ERR_TOO_LONG,
	ERR_BAD_CHARACTER,
	ERR_NO_EVENT,
	ERR_TOO_MANY,
	ERR_BAD_CLUSTER,
	ERR_BAD_MODE,
	ERR_UNKNOWN_EVENT,
	ERR_UNKNOWN_PMU,
	ERR_TOO_WIDE,
	ERR_UNSUPPORTED,
	ERR_NO_PMU,
	ERR_BUSY,
	ERR_NO_CYCLES,
	ERR_NO_COUNTER,
	ERR_REFUSED,
	ERR_NO_MEMORY,
	ERR_UNKNOWN_SOURCE,
};

int pmu_trace_log_error(enum pmu_trace_error error, const char *text, size_t pos);

#endif /* _PMU_TRACE_ERROR_H */
