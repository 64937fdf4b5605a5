// SPDX-License-Identifier: GPL-2.0
/* ctrtrace timeline */

#include <sys/stat.h>
#include <unistd.h>

#include "input.h"
#include "options.h"
#include "output.h"
#include "timeline.h"

static bool is_same_file(const char *input, const char *output)
{
	struct stat a, b;

	return !(strcmp(input, "-") ? stat(input, &a) : fstat(STDIN_FILENO, &a)) &&
	       !stat(output, &b) && S_ISREG(a.st_mode) &&
	       a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static int run_timeline(struct options *options)
{
	const char *path = only_file(options);
	struct trace *trace = trace_create(options->columns);
	struct output *output;

	if (!options->output)
		die_of_usage("say where the timeline goes, with -o OUT");
	if (is_same_file(path, options->output))
		die("%s is the trace itself; give the timeline another name", options->output);

	output = output_open(options->output);
	timeline_start(trace, output->file);
	read_trace(trace, path);
	output_close(output);
	trace_print_warnings(trace);
	return 0;
}

static const struct command timeline = {
	.name = "timeline",
	.usage = "[--columns LIST] -o OUT FILE",
	.summary = "Turns a saved trace into JSON for ui.perfetto.dev or chrome://tracing.",
	.takes = "Co",
	.run = run_timeline,
};

REGISTER_COMMAND(timeline);
