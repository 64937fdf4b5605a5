// SPDX-License-Identifier: GPL-2.0

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "read/input.h"
#include "read/text.h"
#include "read/tracedat.h"

struct file {
	const char *path;
	int fd;
};

static const struct {
	const char *magic;
	const char *advice;
} unreadable[] = {
	{ "PERFILE2", "is perf's own; use: perf script --show-lost-events | ctrtrace report -" },
	{ "\x1f\x8b", "is compressed; use: zcat FILE | ctrtrace report -" },
	{ "\x28\xb5\x2f\xfd", "is compressed; use: zstdcat FILE | ctrtrace report -" },
	{ "\3757zXZ", "is compressed; use: xzcat FILE | ctrtrace report -" },
	{ "TRACE:\nx\x9c", "is compressed; run atrace without -z" },
	{ "capturing trace... done\nTRACE:\nx\x9c", "is compressed; run atrace without -z" },
};

static size_t read_file(void *source, char *buffer, size_t size)
{
	struct file *file = source;
	ssize_t got = TEMP_FAILURE_RETRY(read(file->fd, buffer, size));

	if (got < 0)
		die("cannot read %s: %m", file->path);
	return got;
}

static void read_binary(struct trace *trace, const struct file *file)
{
	struct stat status;

	if (fstat(file->fd, &status) || !S_ISREG(status.st_mode))
		die("a trace.dat cannot come through a pipe; give its name");
	read_trace_dat(trace, file->path, file->fd, status.st_size);
}

void die_of_no_events(const struct trace *trace, const char *what, const char *events)
{
	warnings_print(&trace->warnings);
	die("the trace has no %s. To record them, as root:\n"
	    "echo 1 > /sys/kernel/tracing/events/%s/enable\n"
	    "cat /sys/kernel/tracing/trace > trace.txt\n"
	    "or: trace-cmd record -e %s COMMAND", what, events, events);
}

void read_trace(struct trace *trace, const char *path)
{
	struct file file = { "standard input", STDIN_FILENO };
	struct lines lines;
	struct text head;

	if (strcmp(path, "-"))
		file = (struct file){ path, open(path, O_RDONLY | O_CLOEXEC) };
	if (file.fd < 0)
		die("cannot open %s: %m", path);

	head = lines_open(&lines, read_file, &file);
	for (size_t i = 0; i < ARRAY_SIZE(unreadable); i++)
		if (text_begins(head, unreadable[i].magic))
			die("%s %s", file.path, unreadable[i].advice);

	if (text_begins(head, "\x17\x08\x44tracing"))
		read_binary(trace, &file);
	else
		read_text(trace, &lines);
	lines_close(&lines);
	close(file.fd);

	trace_end(trace);
	if (!trace->nr_slices && !trace->nr_markers && !trace->nr_gpu_records)
		die_of_no_events(trace, "sched_switch_with_ctrs events", "perf_trace_counters");
}
