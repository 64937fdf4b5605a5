// SPDX-License-Identifier: GPL-2.0

#include "base/scan.h"
#include "read/events/named.h"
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

/* The kernel's list of names is short, but each switch has those of its two tasks. */
static const struct event_field switch_fields[] = {
	{ "next_pid", NULL, VALUE_INT, INTO(pid) },
	{ "next_comm", NULL, VALUE_COMM, INTO(comm) },
	{ "prev_pid", NULL, VALUE_INT, INTO(prev_pid) },
	{ "prev_comm", NULL, VALUE_COMM, INTO(text) },
};

const struct event_type switch_event = {
	.system = "sched",
	.name = TEXT("sched_switch"),
	.record = RECORD_NAMES,
	.fields = switch_fields,
	.nr_fields = ARRAY_SIZE(switch_fields),
};

/* trace-cmd prints a task as "COMM:PID [PRIORITY]". */
static bool take_task(const char **p, struct text *comm, int *pid)
{
	size_t len = strnlen(*p, COMM_WIDTH - 1);

	do {
		const char *s = *p + len;

		if (take(&s, ":") && take_int(&s, pid) && take(&s, " [")) {
			*comm = (struct text){ *p, len };
			*p = s;
			return true;
		}
	} while (len--);
	return false;
}

bool parse_switch_names(const char *p, struct record *record)
{
	if (!take(&p, "sched_switch:"))
		return false;
	skip_spaces(&p);
	record->type = RECORD_NAMES;
	if (parse_named_fields(&switch_event, p, record) == BIT(ARRAY_SIZE(switch_fields)) - 1)
		return true;
	return take_task(&p, &record->text, &record->prev_pid) && take_through(&p, " ==> ") &&
	       take_task(&p, &record->comm, &record->pid);
}
