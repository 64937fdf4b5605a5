/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CTRTRACE_TIMELINE_H
#define CTRTRACE_TIMELINE_H

#include <stdio.h>

#include "trace.h"

/* Writes what @trace hears from now on to @out, and is complete when that ends. */
void timeline_start(struct trace *trace, FILE *out);

/* What follows is for the timeline's own files. */

/* The CPUs and GPUs pose as processes and threads, with ids that no task can have. */
#define CPU_TRACKS	5000000
#define GPU_TRACKS	6000000

struct track {
	int pid;
	int tid;
};

/* An event is one begin_event(), then any further members, then "}". */
void begin_event(FILE *out, char phase, struct text name, struct track track, u64 time);
void put_duration(FILE *out, u64 ns);
void name_process(FILE *out, int pid, struct text name, int place);
void name_thread(FILE *out, struct track track, struct text name);

void timeline_start_gpu(struct trace *trace, FILE *out);

#endif
