// SPDX-License-Identifier: GPL-2.0

#include "base/scan.h"
#include "read/events/sched.h"

static const struct event_field fork_fields[] = {
	{ "child_pid", " child_pid=", VALUE_INT, INTO(child_pid) },
	{ "parent_pid", NULL, VALUE_INT, INTO(pid) },
};

/* A task's name may hold the label too, so the last one counts. */
static bool parse_fork(const char *p, struct record *record)
{
	bool found = false;

	while (take_through(&p, fork_fields[0].label))
		found = take_int(&p, &record->child_pid);
	return found;
}

const struct event_type fork_event = {
	.system = "sched",
	.name = TEXT("sched_process_fork"),
	.record = RECORD_FORK,
	.fields = fork_fields,
	.nr_fields = ARRAY_SIZE(fork_fields),
	.parse = parse_fork,
};

static const struct event_field exit_fields[] = {
	{ "pid", " pid=", VALUE_INT, INTO(pid) },
};

/* A task tells of its own exit, so the line's prefix has the pid. */
static bool parse_exit(const char *p, struct record *record)
{
	return strstr(p, exit_fields[0].label);
}

const struct event_type exit_event = {
	.system = "sched",
	.name = TEXT("sched_process_exit"),
	.record = RECORD_EXIT,
	.fields = exit_fields,
	.nr_fields = ARRAY_SIZE(exit_fields),
	.parse = parse_exit,
};
