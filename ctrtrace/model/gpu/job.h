/* SPDX-License-Identifier: GPL-2.0 */
/* A GPU's jobs, whichever events tell of them. */
#ifndef CTRTRACE_MODEL_GPU_JOB_H
#define CTRTRACE_MODEL_GPU_JOB_H

#include "model/trace.h"

/* Below CHANNEL_RING0, these are as in the ids of Documentation/trace/mali.rst. */
#define CHANNEL_SOFTWARE	0
#define CHANNEL_GP		1
#define CHANNEL_PP0		5
#define CHANNEL_JS0		32
#define CHANNEL_RING0		256
#define CHANNEL_FIRMWARE0	512
#define NR_RING_CHANNELS	256

#define FIRST_L2_COUNTER	9
#define FIRST_GP_COUNTER	15
#define FIRST_PP_COUNTER	17
#define FIRST_SLOT_COUNTER	128

/* A job's fence. Where the events lack that, it is the address of its entity, and its id. */
struct job_id {
	u64 context;
	u64 seqno;
};

static inline bool job_id_equal(struct job_id a, struct job_id b)
{
	return a.context == b.context && a.seqno == b.seqno;
}

/* The scheduler held a job back for the job @on, or else for a fence that is no job's. */
struct hold {
	u64 begin;
	u64 end;
	bool is_on_job;
	struct job_id on;
};

/**
 * struct job - one job
 * @gpu: the device or, if the events lack that, the driver
 * @comm: the name of the process that submitted it
 * @pid: the thread that did
 * @tgid: its process
 * @id: which job it is
 * @is_fence: @id is its fence
 * @queued: when it was submitted, or 0 if the trace lacks that
 * @hold: its longest wait for a dependency, or all zeros
 */
struct job {
	const struct text *gpu;
	const struct text *comm;
	int pid;
	int tgid;
	struct job_id id;
	bool is_fence;
	u64 queued;
	struct hold hold;
};

/**
 * struct run - a stretch in which one core, slot or ring of a GPU had a job
 * @job: whose
 * @channel: where
 * @ring: the name of that ring, or NULL for the events of system "mali"
 * @is_ring_shared: firmware runs that ring, and all clients' jobs take their turn in it
 * @begin: its start or resume
 * @end: its stop or suspend
 * @first: it is the job's first, on any channel
 * @failed: this is the first sign that the job was cut short
 * @contested: firmware had another's job all the while, or one of which nothing is known
 */
struct run {
	struct job job;
	int channel;
	const struct text *ring;
	bool is_ring_shared;
	u64 begin;
	u64 end;
	bool first;
	bool failed;
	bool contested;
};

/* Then the job was first in its ring, and nobody knows for how much of that time it ran. */
static inline bool is_firmware_channel(int channel)
{
	return channel >= CHANNEL_FIRMWARE0;
}

/* Whether the time from its submission to this run is the job's wait. */
static inline bool run_ends_wait(const struct run *run)
{
	return run->first && run->job.queued;
}

/**
 * struct job_user - a consumer of jobs
 * @began: called for each run as it begins, if the user sets it
 * @ended: called at its end; @whole is false if that is not in the trace
 * @counted: called for each hardware counter, by a name that suits every core, if it is set
 * @level: called for each software counter, if the user sets it
 * @takes_all: the user also wants the jobs that were not selected
 * @trace: where they come from
 * @nr_cut: runs with only one end in the trace
 */
struct job_user {
	void (*began)(struct job_user *user, const struct run *run);
	void (*ended)(struct job_user *user, const struct run *run, bool whole);
	void (*counted)(struct job_user *user, const struct job *job, const char *name,
			const struct record *record);
	void (*level)(struct job_user *user, const struct record *record);
	bool takes_all;
	struct trace *trace;
	u64 nr_cut;
};

#endif
