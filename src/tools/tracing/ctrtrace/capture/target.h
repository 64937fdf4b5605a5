/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which tasks are counted. set_event_pid cannot choose them: it also passes the
 * slice of whatever ran before, and holds back the columns' names.
 */
#ifndef CTRTRACE_CAPTURE_TARGET_H
#define CTRTRACE_CAPTURE_TARGET_H

#include "base/map.h"
#include "model/trace.h"

/* What the user chose with -p and -a. */
struct target_options {
	int *pids;
	size_t nr_pids;
	bool all;
};

/**
 * struct target - what is watched: a command, some processes, or everything
 * @all: everything is counted, while the command runs if there is one
 * @started: counting has begun
 * @pid: the command's
 * @command: its arguments, or NULL
 * @path: its file
 * @processes: by tgid, those that were named
 * @members: whether each pid belongs to it
 * @reaped: the command has ended
 * @status: with this exit status
 */
struct target {
	bool all;
	bool started;
	int pid;
	char **command;
	char *path;
	struct map processes;
	struct map members;
	bool reaped;
	int status;
};

/* Refuses a bad target before any setting is touched. @command may have no words. */
void target_check(struct target *target, char **command, const struct target_options *options);
/* For when the trace is on, and none of it has been read. */
void target_start(struct target *target);
/* Hands @trace what it needs of @record. */
void target_put(struct target *target, struct trace *trace, const struct record *record);
bool target_has_ended(struct target *target);
/* Sends @signal to a command that still runs, and never to another's process. */
void target_stop(struct target *target, int signal);
/* Returns the command's exit status. */
int target_wait(struct target *target);

#endif
