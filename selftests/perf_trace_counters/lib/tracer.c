// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <string.h>

#include "tracer.h"

char *column_name(int column)
{
	return column == CCTR ? text("cctr") : text("ctr%d", column);
}

bool is_module(void)
{
	return exists(MODULE_CONTROLS);
}

bool has_events(void)
{
	return exists(tracefs_file("events/perf_trace_counters/sched_switch_ctrs_cfg")) &&
	       !is_module();
}

char *control_file(const char *name)
{
	if (is_module())
		return text(MODULE_CONTROLS "/%s", name);
	return tracefs_file(text("perf_trace_counters/%s", name));
}

int try_list(const char *list)
{
	return try_change(control_file("counters"), list);
}

void set_list(const char *list)
{
	change(control_file("counters"), list);
}

char *current_list(void)
{
	char *list = read_file(control_file("counters"));
	char *newline = strchr(list, '\n');

	if (!newline || newline[1])
		die("the list is not one line: '%s'", list);
	*newline = '\0';
	return list;
}

char *repeated(const char *item, int count)
{
	return count > 1 ? text("%s,%s", item, repeated(item, count - 1)) : text("%s", item);
}

bool choose_read(bool direct)
{
	if (!exists(DIRECT_PARAMETER))
		return !direct;
	change(DIRECT_PARAMETER, direct ? "Y" : "N");
	return true;
}

int flush_fd(void)
{
	static int fd = -1;

	if (fd < 0)
		fd = open_file(control_file("flush"), O_WRONLY);
	return fd;
}

int marker_fd(void)
{
	static int fd = -1;

	if (fd < 0)
		fd = open_file(control_file("marker"), O_WRONLY);
	return fd;
}

int ftrace_marker_fd(void)
{
	static int fd = -1;

	if (fd < 0)
		fd = open_file(text("%s/trace_marker", create_instance()), O_WRONLY);
	return fd;
}

void flush(void)
{
	put(flush_fd(), "1");
}

void mark(const char *message)
{
	put(marker_fd(), message);
}

struct status status_of(int cpu, int column)
{
	char *start = text("\ncpu=%d column=%s ", cpu, column_name(column));
	char *all = text("\n%s", read_file(control_file("status")));
	char *line = strstr(all, start);
	struct status status;

	if (!line ||
	    sscanf(line + strlen(start), "pmu=%63s event=%127s number=%15s read=%15s state=%31s",
		   status.pmu, status.event, status.number, status.read, status.state) != 5)
		die("status has no proper line for '%s':%s", start + 1, all);
	return status;
}

char *state_of(int cpu, int column)
{
	struct status status = status_of(cpu, column);

	return text("%s", status.state);
}

bool tracer_is_off(void)
{
	char *status = read_file(control_file("status"));

	return occurrences(status, "\n") == occurrences(status, " state=off\n") +
					    occurrences(status, " state=offline\n") +
					    occurrences(status, " state=no-pmu\n");
}

char *error_log(void)
{
	return read_file(is_module() ? control_file("error_log") : tracefs_file("error_log"));
}

char *error_since(const char *before)
{
	static const char prefix[] = "] perf_trace_counters: error: ";
	char *log = error_log(), *entry = NULL;

	if (!strcmp(log, before))
		return NULL;
	while ((log = strstr(log, prefix))) {
		log += strlen(prefix);
		entry = log;
	}
	return entry;
}
