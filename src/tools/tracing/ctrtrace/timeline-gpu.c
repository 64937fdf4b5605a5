// SPDX-License-Identifier: GPL-2.0
/* A timeline's GPUs: a track for each core, and one for each counter. */

#include <stdint.h>

#include "jobs.h"
#include "timeline.h"

#define CHANNEL_GP	1
#define CHANNEL_PP0	5
#define CHANNEL_JS0	32
#define NR_CHANNELS	256

struct gpu_track {
	int pid;
	bool named[NR_CHANNELS];
};

struct gpu_timeline {
	struct jobs jobs;
	FILE *out;
	struct map gpus;
};

static const char * const level_names[] = {
	[75] = "MHz", [79] = "pages", [99] = "jobs", [100] = "MMU faults", [101] = "resets",
};

static struct gpu_timeline *to_timeline(struct jobs *jobs)
{
	return container_of(jobs, struct gpu_timeline, jobs);
}

static struct gpu_track *get_gpu(struct gpu_timeline *timeline, const struct text *device)
{
	struct gpu_track *gpu = map_get(&timeline->gpus, (uintptr_t)device, 0, sizeof(*gpu));
	char name[64];

	if (!gpu->pid) {
		gpu->pid = GPU_TRACKS + (timeline->gpus.nr - 1) % 1000 * 1000;
		snprintf(name, sizeof(name), "GPU %.48s", device->s);
		name_process(timeline->out, gpu->pid, text_of(name), -1);
	}
	return gpu;
}

static struct track track_of_run(struct gpu_timeline *timeline, const struct run *run)
{
	struct gpu_track *gpu = get_gpu(timeline, run->job.gpu);
	struct track track = { gpu->pid, gpu->pid + 1 + run->channel };
	char name[24] = "GP";

	if (gpu->named[run->channel])
		return track;

	if (run->channel >= CHANNEL_JS0)
		snprintf(name, sizeof(name), "Slot %d", run->channel - CHANNEL_JS0);
	else if (run->channel != CHANNEL_GP)
		snprintf(name, sizeof(name), "PP %d", run->channel - CHANNEL_PP0);
	name_thread(timeline->out, track, text_of(name));
	gpu->named[run->channel] = true;
	return track;
}

static void on_run(struct jobs *jobs, const struct run *run, bool whole)
{
	struct gpu_timeline *timeline = to_timeline(jobs);
	const struct job *job = &run->job;
	FILE *out = timeline->out;

	if (!whole)
		return;

	begin_event(out, 'X', *job->comm, track_of_run(timeline, run), run->begin);
	put_duration(out, run->end - run->begin);
	fprintf(out, ",\"cat\":\"gpu\",\"args\":{\"pid\":%d,\"tgid\":%d,\"fence\":\"%llu:%llu\"",
		job->pid, job->tgid, job->context, job->seqno);
	if (run->waited)
		fprintf(out, ",\"wait_ns\":%llu", run->wait);
	fputs(run->failed ? ",\"failed\":true}}" : "}}", out);
}

static void draw_counter(struct jobs *jobs, const char *name, const struct record *record)
{
	struct gpu_timeline *timeline = to_timeline(jobs);
	int pid = get_gpu(timeline, map_intern(&jobs->trace->names, record->text))->pid;

	begin_event(timeline->out, 'C', text_of(name), (struct track){ pid, pid }, record->time);
	fprintf(timeline->out, ",\"args\":{\"value\":%lld}}", (long long)record->gpu.value);
}

/* Each PP and each cache has counters of its own, which their ids tell apart. */
static void on_count(struct jobs *jobs, const struct job *job, const char *name,
		     const struct record *record)
{
	char full[48];

	snprintf(full, sizeof(full), "%s [%u]", name, record->gpu.id);
	draw_counter(jobs, full, record);
}

static void on_level(struct jobs *jobs, const struct record *record)
{
	if (record->gpu.id < ARRAY_SIZE(level_names) && level_names[record->gpu.id])
		draw_counter(jobs, level_names[record->gpu.id], record);
}

void timeline_start_gpu(struct trace *trace, FILE *out)
{
	struct gpu_timeline *timeline = zalloc(sizeof(*timeline));

	timeline->out = out;
	timeline->jobs = (struct jobs){ .ended = on_run, .counted = on_count, .level = on_level };
	jobs_start(&timeline->jobs, trace);
}
