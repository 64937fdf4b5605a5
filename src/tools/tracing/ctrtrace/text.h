/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CTRTRACE_TEXT_H
#define CTRTRACE_TEXT_H

#include "lines.h"
#include "trace.h"

/* The kernel pads a task's name to this width; the name itself is shorter. */
#define COMM_WIDTH	16

/**
 * struct header - what comes before an event's own text
 * @buffer: the instance that trace-cmd names, if any
 * @comm: the task's name, with its padding; no text at all if unknown
 * @pid: the task, or -1 if unknown
 * @tgid: its process, or 0
 * @cpu: where it ran
 * @time: in nanoseconds, unless @in_ticks
 * @in_ticks: the clock's unit is unknown
 * @event: the event's name, and the rest of the line
 */
struct header {
	struct text buffer;
	struct text comm;
	int pid;
	int tgid;
	int cpu;
	u64 time;
	bool in_ticks;
	const char *event;
};

enum parsed { PARSED, NOT_OURS, DAMAGED };

bool parse_header(struct text line, struct header *header);
enum parsed parse_event(struct text event, struct record *record);
void read_text(struct trace *trace, struct lines *lines);

#endif
