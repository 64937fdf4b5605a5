// SPDX-License-Identifier: GPL-2.0

#include <signal.h>

#include "base/error.h"
#include "capture/live.h"
#include "capture/session.h"
#include "capture/signals.h"
#include "capture/status.h"
#include "capture/target.h"
#include "cmd/stat.h"
#include "view/timeline.h"
#include "write/chrome.h"
#include "write/output.h"

/* How often a process that is not our child is checked for its end. */
#define PID_INTERVAL	(100 * NSEC_PER_MSEC)

struct stat_run {
	struct options *options;
	struct target target;
	struct trace *trace;
	void *view;
	struct output *report;
	struct output *timeline;
};

static void put_if_wanted(const struct record *record, void *data)
{
	struct stat_run *run = data;

	target_put(&run->target, run->trace, record);
}

static void prepare(struct stat_run *run)
{
	const struct options *options = run->options;

	target_check(&run->target, options->arguments, &options->target);
	run->trace = trace_create(NULL);
	run->trace->live = true;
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

static void watch(struct stat_run *run)
{
	u64 end = run->options->duration ? now() + run->options->duration : -1ULL;

	while (!ending_signal(NULL) && !target_has_ended(&run->target) && now() < end) {
		u64 check = now() + PID_INTERVAL;
		bool polled = run->options->target.nr_pids && check < end;

		if (live_wait(polled ? check : end, -1) == WAKEUP_TIME)
			live_drain();
	}
}

static void record_target(struct stat_run *run)
{
	struct options *options = run->options;
	unsigned int sources = options->timeline ? ~0U : options->view.by->source;

	live_open(session_begin(&options->session, sources, &run->trace->columns),
		  put_if_wanted, run);
	if (options->view.by->source == SOURCE_GPU && !session_has_gpu())
		die("this kernel has no mali events; it needs CONFIG_DRM_MALI_TRACE");
	if (options->view.split == SPLIT_CLUSTER && !options->view.clusters.nr)
		status_find_clusters(&options->view.clusters);
	status_warn(&run->trace->warnings);

	target_start(&run->target);
	watch(run);

	session_flush();
	live_drain();
	if (session_is_disturbed())
		trace_stopped(run->trace);
	status_warn(&run->trace->warnings);
	live_close();
	session_end();
	trace_end(run->trace);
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
	.takes = "epadbBOLSFTo",
	.runs_program = true,
	.run = run_stat,
};
