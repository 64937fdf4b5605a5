// SPDX-License-Identifier: GPL-2.0
/* A timeline's GPUs: a track for each core, and one for each software counter. */

#include <stdint.h>

#include "jobs.h"
#include "timeline.h"

#define MAX_COUNTER_TEXT	64

/* A core's last run. It is drawn after the next, since its counters follow its stop. */
struct ended_run {
	struct track track;
	struct run run;
	char counters[9 * MAX_COUNTER_TEXT];
};

struct gpu_timeline {
	struct jobs jobs;
	struct listener listener;
	FILE *out;
	struct map pids;
	struct map ended;
	struct ended_run *latest;
};

static const char * const level_names[] = {
	[75] = "MHz", [79] = "pages", [99] = "jobs", [100] = "MMU faults", [101] = "resets",
};

static struct gpu_timeline *to_timeline(struct jobs *jobs)
{
	return container_of(jobs, struct gpu_timeline, jobs);
}

static int pid_of_gpu(struct gpu_timeline *timeline, const struct text *device)
{
	int *pid = map_get(&timeline->pids, (uintptr_t)device, 0, sizeof(*pid));
	char name[64];

	if (!*pid) {
		*pid = GPU_TRACKS + (timeline->pids.nr - 1) % 1000 * 1000;
		snprintf(name, sizeof(name), "GPU %.48s", device->s);
		name_process(timeline->out, *pid, text_of(name), -1);
	}
	return *pid;
}

static struct track add_track(struct gpu_timeline *timeline, const struct run *run)
{
	int pid = pid_of_gpu(timeline, run->job.gpu);
	struct track track = { pid, pid + 1 + run->channel };
	char name[24] = "GP";

	if (run->channel >= CHANNEL_JS0)
		snprintf(name, sizeof(name), "Slot %d", run->channel - CHANNEL_JS0);
	else if (run->channel != CHANNEL_GP)
		snprintf(name, sizeof(name), "PP %d", run->channel - CHANNEL_PP0);
	name_thread(timeline->out, track, text_of(name));
	return track;
}

static int channel_of_counter(u32 id)
{
	if (id >= FIRST_SLOT_COUNTER)
		return CHANNEL_JS0 + (id - FIRST_SLOT_COUNTER) % 256;
	if (id >= FIRST_PP_COUNTER)
		return CHANNEL_PP0 + (id - FIRST_PP_COUNTER) / 2;
	return id >= FIRST_GP_COUNTER ? CHANNEL_GP : -1;
}

static void draw_run(struct gpu_timeline *timeline, struct ended_run *ended)
{
	const struct run *run = &ended->run;
	const struct job *job = &run->job;
	FILE *out = timeline->out;

	begin_event(out, 'X', *job->comm, ended->track, run->begin);
	put_duration(out, run->end - run->begin);
	fprintf(out, ",\"cat\":\"gpu\",\"args\":{\"pid\":%d,\"tgid\":%d,\"fence\":\"%llu:%llu\"",
		job->pid, job->tgid, job->context, job->seqno);
	if (run->waited)
		fprintf(out, ",\"wait_ns\":%llu", run->wait);
	fprintf(out, "%s%s}}", run->failed ? ",\"failed\":true" : "", ended->counters);
}

static void on_run(struct jobs *jobs, const struct run *run, bool whole)
{
	struct gpu_timeline *timeline = to_timeline(jobs);
	struct ended_run *ended;

	if (!whole)
		return;

	ended = map_get(&timeline->ended, (uintptr_t)run->job.gpu, run->channel, sizeof(*ended));
	if (ended->track.pid)
		draw_run(timeline, ended);
	else
		ended->track = add_track(timeline, run);
	ended->run = *run;
	ended->counters[0] = '\0';
	timeline->latest = ended;
}

/* A cache has no track. Its counters go to the run that they follow. */
static void on_count(struct jobs *jobs, const struct job *job, const char *name,
		     const struct record *record)
{
	struct gpu_timeline *timeline = to_timeline(jobs);
	int channel = channel_of_counter(record->gpu.id);
	struct ended_run *ended = timeline->latest;
	char cache[16] = "";
	size_t len;

	if (channel < 0)
		snprintf(cache, sizeof(cache), "[%u]", (record->gpu.id - FIRST_L2_COUNTER) / 2);
	else
		ended = map_find(&timeline->ended, (uintptr_t)job->gpu, channel);
	if (!ended || ended->run.job.context != job->context || ended->run.job.seqno != job->seqno)
		return;

	len = strlen(ended->counters);
	if (len < sizeof(ended->counters) - MAX_COUNTER_TEXT)
		sprintf(ended->counters + len, ",\"%s%s\":%llu", name, cache, record->gpu.value);
}

static void on_level(struct jobs *jobs, const struct record *record)
{
	struct gpu_timeline *timeline = to_timeline(jobs);
	int pid;

	if (record->gpu.id >= ARRAY_SIZE(level_names) || !level_names[record->gpu.id])
		return;

	pid = pid_of_gpu(timeline, map_intern(&jobs->trace->names, record->text));
	begin_event(timeline->out, 'C', text_of(level_names[record->gpu.id]),
		    (struct track){ pid, pid }, record->time);
	fprintf(timeline->out, ",\"args\":{\"value\":%lld}}", (long long)record->gpu.value);
}

static void on_end(struct listener *listener)
{
	struct gpu_timeline *timeline = container_of(listener, struct gpu_timeline, listener);

	for (size_t i = 0; i < timeline->ended.nr; i++)
		draw_run(timeline, timeline->ended.entries[i].value);
}

void timeline_start_gpu(struct trace *trace, FILE *out)
{
	struct gpu_timeline *timeline = zalloc(sizeof(*timeline));

	timeline->out = out;
	timeline->jobs = (struct jobs){ .ended = on_run, .counted = on_count, .level = on_level };
	timeline->listener.end = on_end;
	jobs_start(&timeline->jobs, trace);
	trace_listen(trace, &timeline->listener);
}
