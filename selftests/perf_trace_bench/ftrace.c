// SPDX-License-Identifier: GPL-2.0
/* The recorders that write to ftrace's ring buffer: ours, and ftrace's own. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench.h"

#define OURS	"perf_trace_counters/"

static int marker_fd = -1;
static long stale_entries;

int file_trouble(const char *path, int error)
{
	if (!error)
		return 0;
	if (!exists(tracefs_file("events")))
		return unavailable("tracefs is not mounted, or is closed to this user");
	return unavailable("%s: %s", path, strerror(error));
}

/* The module has these in procfs. */
static char *control_file(const char *name)
{
	return exists("/proc/" OURS) ? text("/proc/" OURS "%s", name) :
				       tracefs_file(text(OURS "%s", name));
}

static char *in_instance(const char *name)
{
	return tracefs_file(text("instances/perf_trace_bench-%d/%s", getpid(), name));
}

static char *in_cpu_buffer(const char *name)
{
	return in_instance(text("per_cpu/cpu%d/%s", settings.cpu, name));
}

/* For a file of our instance, which needs no restoring. */
static int set(const char *path, const char *value)
{
	return file_trouble(path, try_write(path, value));
}

static int change_top_level(const char *name, const char *value)
{
	return file_trouble(name, try_change(tracefs_file(name), value));
}

static int change_control(const char *name, const char *value)
{
	return file_trouble(control_file(name), try_change(control_file(name), value));
}

static int open_marker(const char *path)
{
	marker_fd = open(path, O_WRONLY);
	return marker_fd < 0 ? file_trouble(path, errno) : 0;
}

/* A line of our CPU's "stats", or -1. */
long ftrace_stat(const char *name)
{
	char *rest = try_read(in_cpu_buffer("stats")), *line;

	while ((line = strsep(&rest, "\n")))
		if (!strcmp(strsep(&line, ":"), name) && line)
			return atol(line);
	return -1;
}

int ftrace_pause(void)
{
	return set(in_instance("tracing_on"), "0");
}

static long drain(void)
{
	long records = ftrace_stat("entries") - stale_entries;
	int fd = open(in_cpu_buffer("trace"), O_WRONLY | O_TRUNC);

	if (fd >= 0)
		close(fd);
	/* Emptying the buffer sleeps, and those switches are not the load's. */
	stale_entries = ftrace_stat("entries");
	return records;
}

int flush_log(void)
{
	return set(control_file("flush"), "1");
}

/* The text of each batch says how many entries it has. */
static long log_entries(void)
{
	static const char key[] = " entries=";
	long entries = 0;
	char *rest;

	flush_log();
	rest = try_read(in_cpu_buffer("trace"));
	while (rest && (rest = strstr(rest, key)))
		entries += strtol(rest + strlen(key), &rest, 10);
	return entries;
}

static long drain_log(void)
{
	long entries = log_entries() - stale_entries;

	drain();
	stale_entries = log_entries();
	return entries;
}

static void stop(void)
{
	if (marker_fd >= 0)
		close(marker_fd);
	marker_fd = -1;
	undo_changes();
}

static int make_buffer(const struct row *row)
{
	/* Only the top level has this option; a new instance takes it from there. */
	return change_top_level("options/record-cmd", row->no_record_cmd ? "0" : "1") ?:
	       file_trouble("instances", try_create_instance(in_instance(""))) ?:
	       set(in_cpu_buffer("buffer_size_kb"), text("%zu", buffer_bytes() / 1024));
}

static int enable_event(const char *event)
{
	return set(in_instance(text("events/%s/enable", event)), "1");
}

/* Cycles come anyway; every other counter is a column of instructions. */
static int choose_columns(const struct row *row)
{
	char list[MAX_COUNTERS * sizeof("instructions")] = "instructions";

	for (int i = 2; i < row->counters; i++)
		strcat(list, ",instructions");
	return change_control("counters", list);
}

static int check_counting(const struct row *row)
{
	char *rest = try_read(control_file("status")), *line;
	int cpu, counting = 0;

	if (!rest)
		return file_trouble(control_file("status"), errno);
	while ((line = strsep(&rest, "\n"))) {
		if (sscanf(line, "cpu=%d", &cpu) != 1 || cpu != settings.cpu)
			continue;
		counting += !!strstr(line, " state=counting");
		if (strstr(line, " read=perf"))
			remark("read through perf");
	}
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
	       open_marker(control_file("marker"));
}

static int start_sched_switch(const struct row *row)
{
	return make_buffer(row) ?: enable_event("sched/sched_switch") ?:
	       (row->wakeups ? enable_event("sched/sched_waking") : 0);
}

static int start_our_log(const struct row *row)
{
	return make_buffer(row) ?: choose_columns(row) ?:
	       change_control("log_sources", row->sources) ?:
	       enable_event("pmu_trace/log") ?: check_counting(row) ?:
	       open_marker(in_instance("trace_marker"));
}

static int start_raw_syscalls(const struct row *row)
{
	return make_buffer(row) ?: enable_event("raw_syscalls");
}

static int start_trace_marker(const struct row *row)
{
	return make_buffer(row) ?: open_marker(in_instance("trace_marker"));
}

int write_markers(int count)
{
	static const char marker[] = "B|1234|draw_frame\n";

	while (count--)
		if (write(marker_fd, marker, strlen(marker)) < 0)
			return failed("cannot write a marker: %m");
	return 0;
}

const struct recorder our_slices = { start_our_slices, drain, stop };
const struct recorder our_markers = { start_our_markers, drain, stop };
const struct recorder sched_switch = { start_sched_switch, drain, stop };
const struct recorder trace_marker = { start_trace_marker, drain, stop };
const struct recorder our_log = { start_our_log, drain_log, stop };
const struct recorder raw_syscalls = { start_raw_syscalls, drain, stop };
