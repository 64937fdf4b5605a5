/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CTRTRACE_TRACE_H
#define CTRTRACE_TRACE_H

#include "columns.h"
#include "layout.h"
#include "map.h"
#include "record.h"

/* All that ran under one pid. Its name and process are the latest that were seen. */
struct task {
	int pid;
	int tgid;
	const struct text *comm;
};

struct slice {
	const struct task *task;
	int cpu;
	u64 end;
	bool checkpoint;
	struct counts counts;
};

struct marker {
	const struct task *task;
	u64 time;
	struct text text;
	bool checkpointed;	/* the task's slice closed just before */
};

/* Whatever wants to hear of a trace's events, in their order. Any hook may be NULL. */
struct listener {
	void (*slice)(struct listener *listener, const struct slice *slice);
	void (*marker)(struct listener *listener, const struct marker *marker);
	void (*gpu)(struct listener *listener, const struct record *record);
	void (*loss)(struct listener *listener, const struct record *record);
	void (*end)(struct listener *listener);
	struct listener *next;
};

struct cpu {
	struct layout layout;
	bool settled;		/* @layout is as good as it will get */
	bool waiting;		/* slices are held back until it is settled */
	bool running;		/* @pid has run here since @since */
	bool checkpointed;
	int pid;
	u64 since;
};

/**
 * struct trace - what is known of a trace so far; records pass through it
 * @listeners: who hears of them
 * @columns: what they count
 * @given_names: the user's names for columns that the trace does not name
 * @cpus: by number
 * @nr_cpus: one more than the highest number seen
 * @tasks: by pid
 * @names: the one copy of each name of a task, region or GPU
 * @held: records that wait for a CPU's configuration; see holdback.c
 * @nr_held: their number
 * @nr_waiting: the CPUs that they wait for
 * @common_names: the columns' names, if all configurations agree on them
 * @names_differ: they do not
 * @in_ticks: the clock's unit is unknown
 * @filtered: slices are left out on purpose
 * @nr_slices: slices seen
 * @nr_markers: markers seen
 * @nr_gpu_records: GPU records seen
 * @nr_gaps: slices that do not follow from the one before
 * @loss: the sum of all losses
 * @warnings: what the user must know before trusting a figure
 * @nr_warnings: their number
 */
struct trace {
	struct listener *listeners;
	struct columns columns;
	struct text given_names[NR_CTRS];
	struct cpu *cpus;
	int nr_cpus;
	struct map tasks;
	struct map names;

	struct record *held;
	size_t nr_held;
	int nr_waiting;
	char *common_names;
	bool names_differ;

	bool in_ticks;
	bool filtered;
	u64 nr_slices;
	u64 nr_markers;
	u64 nr_gpu_records;
	u64 nr_gaps;
	struct loss_record loss;
	char **warnings;
	size_t nr_warnings;
};

struct trace *trace_create(const char *column_names);
void trace_listen(struct trace *trace, struct listener *listener);
void trace_unlisten(struct trace *trace, struct listener *listener);
struct cpu *trace_cpu(struct trace *trace, int number);
void trace_deliver(struct trace *trace, const struct record *record);
void trace_end(struct trace *trace);

/* holdback.c: the way in for every record. */
void trace_put(struct trace *trace, const struct record *record);
void trace_release_held(struct trace *trace);

/* warnings.c */
void __printf(2, 3) trace_warn(struct trace *trace, const char *format, ...);
void trace_warn_of_gaps(struct trace *trace);
void trace_print_warnings(const struct trace *trace);
void trace_forget_warnings(struct trace *trace);
u64 trace_lost(const struct trace *trace);

#endif
