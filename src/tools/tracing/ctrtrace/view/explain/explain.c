// SPDX-License-Identifier: GPL-2.0

#include "base/error.h"
#include "model/passes/passes.h"
#include "model/threads/culprits.h"
#include "model/threads/follow.h"
#include "model/threads/ordinary.h"
#include "view/explain/explain.h"
#include "view/explain/tasks.h"
#include "write/export.h"

struct explain {
	const struct explain_options *options;
	struct ordinary ordinary;
	struct threads threads;
	struct history history;
	struct culprits culprits;
	struct passes passes;
};

struct explain *explain_start(struct trace *trace, const struct explain_options *options)
{
	struct explain *explain = zalloc(sizeof(*explain));

	explain->options = options;
	trace->keeps_others = true;
	follow_threads(&explain->threads, trace);
	ordinary_start(&explain->ordinary, trace);
	history_start(&explain->history, &explain->threads);
	culprits_start(&explain->culprits, &explain->history);
	passes_start(&explain->passes, &explain->history);
	return explain;
}

static void warn_of_lacks(struct trace *trace)
{
	if (!(trace->details & DETAIL_SWITCH))
		trace_warn(trace,
			   "the trace has no sched_switch, so no wait can be told; record it and sched_waking too, as atrace's category sched does");
	else if (!(trace->details & ~trace->details_lacked & DETAIL_WAKEUP))
		trace_warn(trace,
			   "the trace lacks wake-ups, so no waker is known, and a woken thread's wait for a CPU counts as blocked; record sched_waking too");
	if (!trace_has_counts(trace))
		trace_warn(trace,
			   "the trace has no counters, which would split running time into more work, the kernel, stalls and a slow core; ctrtrace record gives them");
}

void explain_print(FILE *out, struct explain *explain, enum format format)
{
	struct trace *trace = explain->threads.trace;

	if (trace->in_ticks)
		die("the trace's clock does not count in seconds; record with trace_clock local, mono or boot");
	warn_of_lacks(trace);

	if (format == FORMAT_JSON) {
		putc('{', out);
		tasks_print_json(out, &explain->threads);
		fputs(",\n ", out);
		print_json_warnings(out, missing_records(&trace->missing), &trace->warnings);
		fputs("}\n", out);
	} else {
		tasks_print_table(out, &explain->threads, explain->options->shown);
	}
}
