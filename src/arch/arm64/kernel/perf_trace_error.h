/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_TRACE_ERROR_H
#define _PERF_TRACE_ERROR_H

#include <linux/types.h>

/* Why a list was refused, or a counter could not be claimed. */
enum ptc_error {
	PTC_OK,
	PTC_ERR_TOO_LONG,
	PTC_ERR_BAD_CHARACTER,
	PTC_ERR_NO_EVENT,
	PTC_ERR_TOO_MANY,
	PTC_ERR_BAD_CLUSTER,
	PTC_ERR_BAD_MODE,
	PTC_ERR_UNKNOWN_EVENT,
	PTC_ERR_UNKNOWN_PMU,
	PTC_ERR_TOO_WIDE,
	PTC_ERR_UNSUPPORTED,
	PTC_ERR_NO_PMU,
	PTC_ERR_BUSY,
	PTC_ERR_NO_CYCLES,
	PTC_ERR_NO_COUNTER,
	PTC_ERR_REFUSED,
	PTC_ERR_NO_MEMORY,
};

int ptc_log_error(enum ptc_error error, const char *text, size_t pos);

#endif /* _PERF_TRACE_ERROR_H */
