/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Turning the log into the records that the other three events would have
 * made, so that one test can judge both.
 */
#ifndef SELFTESTS_LOG_H
#define SELFTESTS_LOG_H

#include "batch.h"
#include "pmu.h"

/* What one reader keeps from batch to batch. */
struct log_reader {
	struct log_cpu {
		const struct batch *last;
		struct record slice;	/* the open one */
		__s64 total[NR_COLUMNS];
		__s64 time;
	} cpus[MAX_CPUS];
	/* Set for a flush that only fetches the batches, and is to end no slice. */
	bool fetching;
};

/* Appends the batch, and its records. */
void add_batch(struct trace *trace, struct log_reader *reader, struct batch *batch);

#define for_each_batch(pos, trace) \
	for (const struct batch *left = (trace)->batches; step_batch(&(pos), &left);)
/* Those of home_cpu(). */
#define for_each_entry(entry, trace) \
	for (struct entry_cursor at = { (trace)->batches, 0 }; step_entry(&(entry), &at);)

struct entry_cursor {
	const struct batch *batch;
	int index;
};

static inline bool step_batch(const struct batch **batch, const struct batch **left)
{
	*batch = *left;
	*left = *left ? (*left)->next : NULL;
	return *batch;
}

bool step_entry(const struct entry **entry, struct entry_cursor *at);

#endif
