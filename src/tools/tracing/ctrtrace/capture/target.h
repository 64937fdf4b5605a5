/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which tasks stat counts. set_event_pid cannot choose them: it also passes the
 * slice of whatever ran before, and holds back the columns' names.
 */
#ifndef CTRTRACE_CAPTURE_TARGET_H
#define CTRTRACE_CAPTURE_TARGET_H

#include "base/map.h"
#include "model/record.h"

/**
 * struct target - what stat watches: a command, a process, or everything
 * @pid: the command or process, or 0 for everything
 * @command: its arguments, if it is ours to run
 * @path: its file
 * @members: whether each pid belongs to it
 * @reaped: the command has ended
 * @status: with this exit status
 */
struct target {
	int pid;
	char **command;
	char *path;
	struct map members;
	bool reaped;
	int status;
};

/* Refuses a bad target before any setting is touched. @command may have no words. */
void target_check(struct target *target, char **command, int pid, bool all);
/* For when the trace is on, and none of it has been read. */
void target_start(struct target *target);
bool target_wants(struct target *target, const struct record *record);
bool target_has_ended(struct target *target);
/* Sends @signal to a command that still runs, and never to another's process. */
void target_stop(struct target *target, int signal);
/* Returns the command's exit status. */
int target_wait(struct target *target);

#endif
