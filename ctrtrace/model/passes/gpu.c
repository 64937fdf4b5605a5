// SPDX-License-Identifier: GPL-2.0

#include "model/passes/gpu.h"

#define RING_SIZE	4096

/* How many runs of other processes, on other cores, may lie between two that matter. */
#define MAX_SKIPPED	64

/* Within this of a job's end, the scheduler hands over the one that waited for its ring. */
#define HANDOVER_NS	(NSEC_PER_MSEC / 2)

/* Whoever an unknown job wakes has not waited for the job before it. */
static void on_record(struct listener *listener, const struct record *record)
{
	struct gpu_runs *runs = container_of(listener, struct gpu_runs, listener);
	struct gpu_stop *stop = &threads_cpu(runs->threads, record->cpu)->gpu_stop;

	runs->cpu = record->cpu;
	if (record->type == RECORD_GPU_DONE && stop->of_fence)
		stop->run = 0;
}

static void on_run(struct job_user *jobs, const struct run *run, bool whole)
{
	struct gpu_runs *runs = container_of(jobs, struct gpu_runs, jobs);
	struct thread_cpu *cpu;

	if (!whole)
		return;
	if (!runs->ring)
		runs->ring = zalloc(RING_SIZE * sizeof(*runs->ring));
	runs->ring[++runs->nr % RING_SIZE] = *run;
	cpu = threads_cpu(runs->threads, runs->cpu);
	cpu->gpu_stop = (struct gpu_stop){
		runs->nr, cpu->contexts[cpu->depth], run->end, .of_fence = run->ring,
	};
}

void gpu_runs_start(struct gpu_runs *runs, struct threads *threads)
{
	runs->threads = threads;
	runs->listener.gpu = on_record;
	trace_listen(threads->trace, &runs->listener);
	runs->jobs = (struct job_user){ .ended = on_run, .takes_all = true };
	jobs_start(&runs->jobs, threads->trace);
}

/* Returns NULL for one that is forgotten. */
static const struct run *run_of(const struct gpu_runs *runs, u64 number)
{
	return number && runs->nr - number < RING_SIZE ? &runs->ring[number % RING_SIZE] : NULL;
}

static bool depends_on(const struct run *run, const struct run *other)
{
	return run->job.hold.is_on_job && job_id_equal(run->job.hold.on, other->job.id);
}

/* A job waits for its dependency, for its core or ring, and for its process's earlier jobs. */
static bool waited_for(const struct run *run, const struct run *other)
{
	if (other->end > run->begin || other->end < run->job.queued)
		return false;
	if (depends_on(run, other))
		return true;
	return other->job.gpu == run->job.gpu &&
	       (other->job.tgid == run->job.tgid ||
		(run->is_ring_shared && other->ring == run->ring) ||
		(other->channel == run->channel && !is_firmware_channel(run->channel)));
}

/* The number of the last run that this one had to wait for, or 0. */
static u64 find_before(const struct gpu_runs *runs, u64 number)
{
	const struct run *run = run_of(runs, number);

	for (int skipped = 0; skipped < MAX_SKIPPED && run_of(runs, --number); skipped++)
		if (waited_for(run, run_of(runs, number)))
			return number;
	return 0;
}

/* Gives what is left of the wait since @begin to nobody, and returns its length. */
static u64 take_since(struct gpu_walk *walk, u64 begin)
{
	u64 ns = overlap(begin, END_OF_TIME, walk->from, walk->to);

	walk->to -= ns;
	return ns;
}

static void give_since(struct gpu_walk *walk, u64 begin, const struct run *run, u32 flags)
{
	const struct task *waiter = walk->waiter;
	const struct job *job = &run->job;
	u64 ns = take_since(walk, begin);

	if (job->pid == waiter->pid || job->tgid == (waiter->tgid ?: waiter->pid))
		flags = GPU_OWN;
	if (ns && !run->contested)
		walk->found(walk, threads_actor(walk->runs->threads, ACTOR_PROCESS, job->tgid,
						job->comm), flags, ns);
}

/*
 * Firmware tells only in which order jobs end. So each that ended while this one was in its
 * ring is taken to have had the GPU since it came, or since the one before it ended.
 */
static void give_to_rivals(struct gpu_walk *walk, u64 number, u32 flags)
{
	const struct run *run = run_of(walk->runs, number), *holder = run, *other;

	do {
		u64 since = run->begin;

		other = *walk->credit ? run_of(walk->runs, --number) : NULL;
		if (!other && number) {
			take_since(walk, since);
			return;
		}
		--*walk->credit;
		if (other && other->end > since) {
			if (other->job.gpu != run->job.gpu)
				continue;
			since = other->end;
		}
		give_since(walk, since > holder->begin ? since : holder->begin, holder,
			   holder->job.tgid == run->job.tgid ? flags : GPU_QUEUED);
		give_since(walk, since, run, flags);
		holder = other;
	} while (other && other->end > run->begin && walk->to > walk->from);
}

/* No run ended in time to set it going, so the fence that it waited for did. */
static bool was_held_by_fence(const struct run *run, const struct run *before)
{
	const struct hold *hold = &run->job.hold;
	u64 free_since = before && before->end > hold->begin ? before->end : hold->begin;

	return !hold->is_on_job && hold->end > free_since + HANDOVER_NS;
}

void gpu_walk_back(struct gpu_walk *walk, u64 number)
{
	const struct run *run = run_of(walk->runs, number), *before;
	u32 flags = GPU_DEPENDENCY;

	for (; run && run->end > walk->from && *walk->credit; run = before) {
		take_since(walk, run->end);
		if (is_firmware_channel(run->channel)) {
			give_to_rivals(walk, number, flags);
		} else {
			give_since(walk, run->begin, run, flags);
			--*walk->credit;
		}

		number = find_before(walk->runs, number);
		before = run_of(walk->runs, number);
		if (was_held_by_fence(run, before)) {
			take_since(walk, run->job.hold.end);
			walk->found(walk, NULL, GPU_DEPENDENCY,
				    take_since(walk, run->job.hold.begin));
		}
		if (before && depends_on(run, before))
			flags = flags == GPU_QUEUED ? GPU_QUEUED : GPU_DEPENDENCY;
		else if (before && before->job.tgid != run->job.tgid)
			flags = GPU_QUEUED;
	}
}
