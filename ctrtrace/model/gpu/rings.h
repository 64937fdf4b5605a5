/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The jobs that the scheduler has handed to a driver. A ring ends its jobs in order, so each
 * begins when it is handed over or when the one ahead of it is done, whichever is later.
 */
#ifndef CTRTRACE_MODEL_GPU_RINGS_H
#define CTRTRACE_MODEL_GPU_RINGS_H

#include <sys/queue.h>

#include "model/gpu/drivers.h"
#include "model/gpu/job.h"

enum entry_use {
	ENTRY_SHOWN,
	ENTRY_CUT,	/* nobody knows whose it is */
	ENTRY_HIDDEN,	/* the user does not want it, or gets it from other events */
};

/**
 * struct ring_entry - a job; the owner sets the first two
 * @run: its job, and the name of its ring
 * @use: what the user is told of it
 * @ring: where it is, or NULL
 * @handed: since when
 * @found_empty: no job was ahead of it then
 * @follows_unseen: the end of the one ahead will not be known
 * @is_running: @run has begun
 * @link: its place in @ring
 */
struct ring_entry {
	struct run run;
	enum entry_use use;

	struct ring *ring;
	u64 handed;
	bool found_empty;
	bool follows_unseen;
	bool is_running;

	TAILQ_ENTRY(ring_entry) link;
};

/**
 * struct rings - all zeros but for @user is a new one
 * @user: gets the runs
 * @gpus: by name
 * @hardware: by GPU and name, the rings that the hardware runs
 * @firmware: by GPU, and by entity or a shared one's name, the others that have jobs
 * @homes: by entity, which of several rings of one name it used last
 * @unknown_done: when a job of which nothing is known last ended
 */
struct rings {
	struct job_user *user;
	struct map gpus;
	struct map hardware;
	struct map firmware;
	struct map homes;
	u64 unknown_done;
};

/* @nr_in_ring is the scheduler's own count, with this job. */
void rings_enter(struct rings *rings, struct ring_entry *entry, const struct ring_traits *traits,
		 int nr_in_ring, u64 time);
/* Returns the first job of the ring that @entry is in. */
struct ring_entry *rings_first(const struct ring_entry *entry);
/* The first job of a ring is done. */
void rings_finish(struct rings *rings, struct ring_entry *entry, u64 time);
/* The end of a job will not be known. */
void rings_abandon(struct rings *rings, struct ring_entry *entry);

#endif
