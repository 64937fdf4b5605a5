/* SPDX-License-Identifier: GPL-2.0 */
/*
 * From markers to regions. The kernel closes a thread's slice at each of its
 * markers, so the slices between two of them are the region's own counts.
 */
#ifndef CTRTRACE_MODEL_REGIONS_H
#define CTRTRACE_MODEL_REGIONS_H

#include "model/trace.h"

/* One pass through a region, with all that is nested in it. */
struct region {
	const struct task *task;
	const struct text *name;
	u64 begin;
	u64 end;
	struct counts counts;
	bool checkpointed;
};

/**
 * struct regions - pairs up the markers of each thread
 * @closed: called for each whole region; the user sets it
 * @instant: called for each other marker, if the user sets it
 * @listener: how it gets markers and slices
 * @trace: where they come from
 * @stacks: each thread's open regions, by pid
 * @nr_losses: losses so far
 * @nr_unopened: ends that had no beginning
 * @nr_broken: regions that were open when records were lost
 * @nr_uncounted: regions whose markers had no checkpoint
 */
struct regions {
	void (*closed)(struct regions *regions, const struct region *region);
	void (*instant)(struct regions *regions, const struct marker *marker);
	struct listener listener;
	struct trace *trace;
	struct map stacks;
	u64 nr_losses;
	u64 nr_unopened;
	u64 nr_broken;
	u64 nr_uncounted;
};

void regions_start(struct regions *regions, struct trace *trace);

#endif
