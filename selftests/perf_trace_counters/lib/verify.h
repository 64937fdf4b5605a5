/* SPDX-License-Identifier: GPL-2.0 */
/* Adding up a trace, and judging it. Whatever returns false has said why. */
#ifndef SELFTESTS_VERIFY_H
#define SELFTESTS_VERIFY_H

#include "reader.h"
#include "workload.h"

#define ANY (-1)

struct sum {
	__s64 column[NR_COLUMNS];
	__s64 ns;
	__s64 always;		/* the bits of "counted" that every slice has */
	__s64 ever;		/* and those that any has */
	__u64 cpus;
	int slices;
	int switches;		/* the slices that are not checkpoints */
};

bool is_checkpoint(const struct record *record);

/* The slices of @task on @cpu; either may be ANY. */
struct sum sum_slices(const struct trace *trace, pid_t task, int cpu);
/* The part of a trace after @first, up to and with @last. */
struct trace *between(const struct trace *trace, const struct record *first,
		      const struct record *last);
/* The part between the first and last checkpoints of @task, or its markers. */
struct trace *between_flushes(const struct trace *trace, pid_t task);
struct trace *between_markers(const struct trace *trace, pid_t task);
/* The slices of @task in those parts. */
struct sum flushed_sum(const struct trace *trace, pid_t task);
struct sum marked_sum(const struct trace *trace, pid_t task);

int count_records(const struct trace *trace, enum kind kind, int cpu);
/* Fails if there is none. */
const struct record *last_record(const struct trace *trace, enum kind kind, int cpu);

/* Exact where instructions are; elsewhere, as near as the machine allows. */
bool instructions_match(__s64 got, __s64 expected);
/* Whether @column was counted throughout, and shows one step of @loops turns. */
bool shows_loop(struct sum sum, int column, unsigned long loops);
bool within_percent(__s64 got, __s64 expected, int percent);

/* Each slice agrees with itself, and counts no more than its length allows. */
bool slices_are_sound(const struct trace *trace);
/* Sound, and on each CPU every slice begins with the task that the last one named. */
bool trace_is_whole(const struct trace *trace);

/* Runs on each of @cpus, all of which must then count @columns, and no others. */
bool cpus_count(struct instance *instance, __u64 cpus, __s64 columns);

#endif
