// SPDX-License-Identifier: GPL-2.0

#include <signal.h>

#include "base/error.h"
#include "capture/feed.h"
#include "capture/live.h"
#include "capture/signals.h"
#include "capture/status.h"
#include "cmd/stat.h"
#include "view/timeline.h"
#include "write/chrome.h"
#include "write/output.h"

struct stat_run {
	struct options *options;
	struct target target;
	struct trace *trace;
	void *view;
	struct output *report;
	struct output *timeline;
};

static void prepare(struct stat_run *run)
{
	const struct options *options = run->options;

	target_check(&run->target, options->arguments, &options->target);
	run->trace = trace_create(NULL);
	run->view = options->view.by->start(run->trace, &options->view);
	run->report = output_open(options->output);
	if (options->timeline) {
		run->timeline = output_open(options->timeline);
		if (run->timeline->file == run->report->file)
			die_of_usage("the timeline and the report cannot share standard output");
		output_watch(run->timeline, OUTPUT_OPTIONAL);
		timeline_start(run->trace, chrome_sink_create(run->timeline->file));
	}
}

static void record_target(struct stat_run *run)
{
	struct options *options = run->options;
	struct session_plan plan = {
		.sources = options->timeline ? ~0U : options->view.by->source,
		.details = view_details(&options->view),
	};
	u64 end;

	feed_open(run->trace, &options->session, &plan, &run->target);
	end = options->duration ? now() + options->duration : END_OF_TIME;
	while (target_goes_on(&run->target, end))
		feed_drain();
	feed_close();
}

static void print_results(struct stat_run *run)
{
	const struct options *options = run->options;
	struct table table = {};

	if (run->timeline)
		output_close(run->timeline);

	/* The run cannot be had again, so a slip here must not cost its result. */
	options->view.by->tabulate(run->view, &table);
	if (options->view.sort && !table_find(&table, options->view.sort))
		trace_warn(run->trace, "there is no column '%.64s' to sort by; there are: %s",
			   options->view.sort, table_list_names(&table));
	table_sort(&table, options->view.sort);
	view_print(run->report->file, &table, run->trace, options->view.format);
	output_close(run->report);
	warnings_print(&run->trace->warnings);
}

static int run_stat(struct options *options)
{
	struct stat_run run = { .options = options };
	bool from_terminal;
	int signal, status;

	prepare(&run);
	if (options->view.split == SPLIT_CLUSTER && !options->view.clusters.nr) {
		session_check_kernel();
		status_find_clusters(&options->view.clusters);
	}
	hold_signals();
	record_target(&run);

	/* A terminal has sent its signal to the command too. */
	signal = ending_signal(&from_terminal);
	if (!from_terminal)
		target_stop(&run.target, signal ?: SIGTERM);
	print_results(&run);

	restore_signals();
	status = run.target.command ? target_wait(&run.target) : status_of_signal(signal);
	return status ?: run.timeline && run.timeline->failed;
}

const struct command stat_command = {
	.name = "stat",
	.usage = "[-e LIST] [--by VIEW] [--timeline OUT] [-d SECONDS]\n"
		 "        (-- COMMAND... | -p PID[,PID...] | -a [-- COMMAND...])",
	.summary = "Counts a command with its threads and children, processes, or everything.",
	.takes = "epadbIBOLSFTo",
	.runs_program = true,
	.run = run_stat,
};
