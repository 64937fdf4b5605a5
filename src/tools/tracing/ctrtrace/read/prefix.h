/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The start of a line, as each tool prints it:
 *
 *   tracefs      COMM-PID (TGID) [CPU] FLAGS TIME: EVENT: ...
 *   trace-cmd    INSTANCE: COMM-PID [CPU] FLAGS TIME: EVENT: ...
 *   perf script  COMM TGID/PID [CPU] TIME: SYSTEM:EVENT: ...
 *
 * TGID, FLAGS and INSTANCE may be missing. COMM can hold anything, but it is
 * too short to hold "[CPU] TIME: ", unless perf's space after it ends that. So
 * the first to end further on is the true one, and the task is read backwards
 * from there.
 */
#ifndef CTRTRACE_READ_PREFIX_H
#define CTRTRACE_READ_PREFIX_H

#include "base/util.h"

/**
 * struct prefix - what comes before an event's own text
 * @buffer: the instance that trace-cmd names, if any
 * @comm: the task's name, with its padding; no text at all if unknown
 * @pid: the task, or -1 if unknown
 * @tgid: its process, or 0
 * @cpu: where it ran
 * @time: in nanoseconds, unless @in_ticks
 * @in_ticks: the clock's unit is unknown
 * @event: the event's name, and the rest of the line
 */
struct prefix {
	struct text buffer;
	struct text comm;
	int pid;
	int tgid;
	int cpu;
	u64 time;
	bool in_ticks;
	const char *event;
};

bool parse_prefix(struct text line, struct prefix *prefix);

#endif
