// SPDX-License-Identifier: GPL-2.0

#include "base/error.h"
#include "model/threads/follow.h"
#include "view/explain/explain.h"
#include "view/explain/tasks.h"

struct explain {
	const struct explain_options *options;
	struct threads threads;
};

struct explain *explain_start(struct trace *trace, const struct explain_options *options)
{
	struct explain *explain = zalloc(sizeof(*explain));

	explain->options = options;
	trace->keeps_others = true;
	follow_threads(&explain->threads, trace);
	return explain;
}

void explain_print(FILE *out, struct explain *explain)
{
	struct trace *trace = explain->threads.trace;

	if (trace->in_ticks)
		die("the trace's clock does not count in seconds; record with trace_clock local, mono or boot");

	tasks_print_table(out, &explain->threads, explain->options->shown);
}
