/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_BENCH_H
#define PERF_TRACE_BENCH_H

#include <linux/perf_event.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "../trace_helpers/tracefs.h"

/* Cycles and six columns. */
#define MAX_COUNTERS	7
#define MAX_ROUNDS	99

struct settings {
	int cpu;
	int rounds;
	int operations;		/* switches or writes in a round */
	bool icount;		/* a nanosecond is one instruction */
};

extern struct settings settings;
extern sig_atomic_t stop_signal;

/* What there is to say beside the present row's figure, or in its place. */
extern char row_remark[256];
#define remark(...)		snprintf(row_remark, sizeof(row_remark), __VA_ARGS__)

/* Functions that can fail return 0, or one of these after a remark() on why. */
enum trouble { UNAVAILABLE = 1, FAILED };

#define unavailable(...)	(remark(__VA_ARGS__), UNAVAILABLE)
#define failed(...)		(remark(__VA_ARGS__), FAILED)

struct row;

/**
 * struct recorder - one way to record switches or markers
 * @start: begins to record
 * @drain: empties the buffer; returns how many good records, or entries of the log, were in it
 * @stop: undoes @start, also one that failed half way
 */
struct recorder {
	int (*start)(const struct row *row);
	long (*drain)(void);
	void (*stop)(void);
};

/* One figure: what to measure, and then what came of it. */
struct row {
	const char *name;
	const char *title;
	int (*measure)(struct row *row);
	const struct recorder *recorder;
	int counters;
	int tasks;
	bool no_record_cmd;
	const char *sources;	/* of the log */
	bool wakeups;		/* each switch has a second record */

	bool done;
	int trouble;
	double figure;
	bool added;
};

/* rows.c; the list ends with a row that has no name. */
extern struct row rows[];

/* measure.c */
void run_row(struct row *row);
uint64_t now_ns(void);
size_t buffer_bytes(void);
int measure_switch(struct row *row);
int measure_switch_after(struct row *row);
int measure_added(struct row *row);
int measure_marker(struct row *row);
int measure_bytes(struct row *row);
int measure_added_to_call(struct row *row);
int measure_added_to_marker(struct row *row);
int measure_log_bytes(struct row *row);

/* relay.c */
int relay_start(int tasks);
int relay_run(int switches);
void relay_stop(void);

/* ftrace.c */
extern const struct recorder our_slices, our_markers, sched_switch, trace_marker;
extern const struct recorder our_log, raw_syscalls;
int write_markers(int count);
long ftrace_stat(const char *name);
int ftrace_pause(void);
int flush_log(void);
/* Returns 0 if @error is 0. */
int file_trouble(const char *path, int error);

/* counters.c */
int open_event(struct perf_event_attr *attr, int leader);
int open_counter(int index, int leader);
int check_on_pmu(int fd);
void close_events(void);
bool clock_counts_instructions(void);

/* perf.c and bpf.c */
extern const struct recorder perf_by_tracepoint, perf_by_switches, bpf_ringbuf;

/* report.c */
void print_heading(void);
void print_row(const struct row *row);
void print_ratios(void);

#endif
