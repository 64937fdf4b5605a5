// SPDX-License-Identifier: GPL-2.0

#include "read/events/sched.h"

static const struct event_field fork_fields[] = {
	{ "child_pid", NULL, VALUE_INT, INTO(child_pid) },
	{ "parent_pid", NULL, VALUE_INT, INTO(pid) },
};

const struct event_type fork_event = {
	.system = "sched",
	.name = TEXT("sched_process_fork"),
	.record = RECORD_FORK,
	.fields = fork_fields,
	.nr_fields = ARRAY_SIZE(fork_fields),
};
