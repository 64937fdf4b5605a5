// SPDX-License-Identifier: GPL-2.0
/*
 * perf_trace_user: a record for each marker from user space.
 *
 * A checkpoint comes just before each. A thread's slices between two of its
 * markers therefore add up to that region's own counts, wherever it ran and
 * whatever ran in between.
 */

#include "perf_trace_counters.h"

#define CREATE_TRACE_POINTS
#include "perf_trace_user.h"

static void record_marker(const char *text, size_t len)
{
	u64 totals[PMU_TRACE_COLUMNS];

	ptc_checkpoint(totals);
	trace_perf_trace_user(totals, text);
}

static struct pmu_trace_consumer markers = {
	.marker	= record_marker,
	.needs	= &ptc_slices,
};

static int consumer_event_reg(struct trace_event_call *call, enum trace_reg type, void *data)
{
	return pmu_trace_event_reg(&markers, call, type, data);
}
