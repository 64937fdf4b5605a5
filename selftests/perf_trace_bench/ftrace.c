// SPDX-License-Identifier: GPL-2.0
/* The recorders that write to ftrace's ring buffer: ours, and ftrace's own. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench.h"

#define OURS	"perf_trace_counters/"

static int marker_fd = -1;
static long stale_entries;

/* A line of our CPU's "stats", or -1. */
long ftrace_stat(const char *name)
{
	char text[512], *rest = text, *line;

	if (tracefs_read(in_cpu_buffer("stats"), text, sizeof(text)))
		return -1;
	while ((line = strsep(&rest, "\n")))
		if (!strcmp(strsep(&line, ":"), name) && line)
			return atol(line);
	return -1;
}

static long drain(void)
{
	long records = ftrace_stat("entries") - stale_entries;

	/* Emptying the buffer sleeps, and those switches are not the load's. */
	tracefs_write(in_cpu_buffer("trace"), "");
	stale_entries = ftrace_stat("entries");
	return records;
}

static void stop(void)
{
	if (marker_fd >= 0)
		close(marker_fd);
	marker_fd = -1;
	tracefs_undo_changes();
	instance_remove();
}

static int make_buffer(const struct row *row)
{
	char kilobytes[24];

	snprintf(kilobytes, sizeof(kilobytes), "%zu", buffer_bytes() / 1024);
	/* Only the top level has this option; a new instance takes it from there. */
	return tracefs_change("options/record-cmd", row->no_record_cmd ? "0" : "1") ?:
	       instance_create() ?: tracefs_write(in_cpu_buffer("buffer_size_kb"), kilobytes);
}

static int enable_event(const char *event)
{
	char path[64];

	snprintf(path, sizeof(path), "events/%s/enable", event);
	return tracefs_change(in_instance(path), "1");
}

/* Cycles come anyway; every other counter is a column of instructions. */
static int choose_columns(const struct row *row)
{
	char list[MAX_COUNTERS * sizeof("instructions")] = "instructions";

	for (int i = 2; i < row->counters; i++)
		strcat(list, ",instructions");
	return tracefs_change(OURS "counters", list);
}

static int check_counting(const struct row *row)
{
	int fd, cpu, counting = 0;
	char line[256];
	FILE *status;

	if (tracefs_open(OURS "status", O_RDONLY, &fd))
		return UNAVAILABLE;
	status = fdopen(fd, "r");
	if (!status) {
		close(fd);
		return unavailable("status: %m");
	}
	while (fgets(line, sizeof(line), status)) {
		if (sscanf(line, "cpu=%d", &cpu) != 1 || cpu != settings.cpu)
			continue;
		counting += !!strstr(line, " state=counting");
		if (strstr(line, " read=perf"))
			remark("read through perf");
	}
	fclose(status);
	if (counting != row->counters)
		return unavailable("%d counters of %d are counting", counting, row->counters);
	return 0;
}

static int start_our_slices(const struct row *row)
{
	return make_buffer(row) ?: choose_columns(row) ?:
	       enable_event(OURS "sched_switch_with_ctrs") ?: check_counting(row);
}

static int start_our_markers(const struct row *row)
{
	return start_our_slices(row) ?: enable_event(OURS "perf_trace_user") ?:
	       tracefs_open(OURS "marker", O_WRONLY, &marker_fd);
}

static int start_sched_switch(const struct row *row)
{
	return make_buffer(row) ?: enable_event("sched/sched_switch");
}

static int start_trace_marker(const struct row *row)
{
	return make_buffer(row) ?: tracefs_open(in_instance("trace_marker"), O_WRONLY, &marker_fd);
}

int write_markers(int count)
{
	static const char text[] = "B|1234|draw_frame\n";

	while (count--)
		if (write(marker_fd, text, strlen(text)) < 0)
			return failed("cannot write a marker: %m");
	return 0;
}

const struct recorder our_slices = { start_our_slices, drain, stop };
const struct recorder our_markers = { start_our_markers, drain, stop };
const struct recorder sched_switch = { start_sched_switch, drain, stop };
const struct recorder trace_marker = { start_trace_marker, drain, stop };
