// SPDX-License-Identifier: GPL-2.0

#include "base/alloc.h"
#include "read/log/merge.h"
#include "read/log/replay.h"

struct queued_batch {
	struct queued_batch *next;
	struct batch batch;
	struct mishap mishap;
	u32 words[];
};

/**
 * struct lane - one CPU's batches
 * @cpu: the CPU
 * @queue: the batches
 * @queue_end: where the next goes
 * @read_ahead: fills the queue from a file, or is NULL
 * @source: its argument
 * @scheduled: it is in the heap
 * @started: the first batch has begun
 * @due: the time of its next step, by the log's clock
 * @replay: how far the first has got, if @started
 */
struct lane {
	struct log_cpu *cpu;
	struct queued_batch *queue;
	struct queued_batch **queue_end;
	bool (*read_ahead)(void *source);
	void *source;
	bool scheduled;
	bool started;
	u64 due;
	struct replay replay;
};

static struct lane *lane_of(struct merge *merge, struct log_cpu *cpu)
{
	struct lane *lane = map_get(&merge->lanes, cpu->context.cpu, 0, sizeof(*lane));

	if (!lane->cpu) {
		lane->cpu = cpu;
		lane->replay.context = &cpu->context;
		lane->queue_end = &lane->queue;
		merge->heap = grow(merge->heap, merge->lanes.nr - 1, sizeof(*merge->heap));
	}
	return lane;
}

void merge_add_cursor(struct merge *merge, struct log_cpu *cpu, bool (*read_ahead)(void *source),
		      void *source)
{
	struct lane *lane = lane_of(merge, cpu);

	lane->read_ahead = read_ahead;
	lane->source = source;
	merge->has_news = true;
}

void merge_queue(struct merge *merge, struct log_cpu *cpu, const struct batch *batch)
{
	size_t nr = batch->end - batch->words;
	struct queued_batch *queued = resize(NULL, sizeof(*queued) + nr * sizeof(u32));
	struct lane *lane = lane_of(merge, cpu);

	*queued = (struct queued_batch){ .batch = *batch, .mishap = cpu->mishap };
	queued->batch.words = memcpy(queued->words, batch->words, nr * sizeof(u32));
	queued->batch.end = queued->words + nr;
	*lane->queue_end = queued;
	lane->queue_end = &queued->next;
	merge->has_news |= !lane->read_ahead;
}

static void fill_queue(struct lane *lane)
{
	while (!lane->queue && lane->read_ahead && lane->read_ahead(lane->source))
		;
}

/* Returns whether the lane has a next batch. */
static bool approach_batch(struct lane *lane)
{
	struct sequence *sequence = &lane->cpu->sequence;

	fill_queue(lane);
	if (!lane->queue) {
		if (lane->read_ahead && sequence->seen) {
			replay_suspend(&lane->replay);
			log_cpu_end(lane->cpu);
		}
		return false;
	}

	if (!sequence_follows(sequence, &lane->queue->batch))
		replay_suspend(&lane->replay);
	sequence_approach(sequence, &lane->queue->batch, &lane->queue->mishap);
	lane->due = lane->queue->batch.head.start;
	return true;
}

static void start_batch(struct merge *merge, struct lane *lane)
{
	const struct batch *batch = &lane->queue->batch;
	bool follows = sequence_follows(&lane->cpu->sequence, batch);

	merge->sources = batch->head.sources;
	sequence_enter(&lane->cpu->sequence, batch);
	lane->replay.item = context_begin(&lane->cpu->context, batch, &follows);
	lane->replay.end = batch->end;
	lane->started = true;
	if (!follows)
		replay_resume(&lane->replay);
}

static void finish_batch(struct merge *merge, struct lane *lane)
{
	struct queued_batch *done = lane->queue;

	log_clock_compare(&merge->common->clock, &done->batch);
	lane->started = false;
	lane->queue = done->next;
	if (!lane->queue)
		lane->queue_end = &lane->queue;
	release(done);
}

/* The lane on top keeps its turn until then. */
static u64 second_due(const struct merge *merge)
{
	u64 due = END_OF_TIME;

	for (size_t i = 1; i <= 2 && i < merge->nr_scheduled; i++)
		if (merge->heap[i]->due < due)
			due = merge->heap[i]->due;
	return due;
}

/* Returns whether the lane has a next step. */
static bool take_turn(struct merge *merge, struct lane *lane, u64 until)
{
	if (!lane->started)
		start_batch(merge, lane);

	if (replay_until(&lane->replay, second_due(merge), until, &lane->due))
		return true;
	finish_batch(merge, lane);
	return approach_batch(lane);
}

static void sift_down(struct merge *merge, struct lane *lane)
{
	struct lane **heap = merge->heap;
	size_t at = 0;

	for (size_t child; (child = 2 * at + 1) < merge->nr_scheduled; at = child) {
		if (child + 1 < merge->nr_scheduled)
			child += heap[child + 1]->due < heap[child]->due;
		if (lane->due <= heap[child]->due)
			break;
		heap[at] = heap[child];
	}
	heap[at] = lane;
}

static void schedule(struct merge *merge, struct lane *lane)
{
	size_t at = merge->nr_scheduled++;

	for (; at && merge->heap[(at - 1) / 2]->due > lane->due; at = (at - 1) / 2)
		merge->heap[at] = merge->heap[(at - 1) / 2];
	merge->heap[at] = lane;
	lane->scheduled = true;
}

/* What a CPU lacks at its start shows only beside the first batches of the others. */
static void schedule_news(struct merge *merge)
{
	for (size_t i = 0; i < merge->lanes.nr; i++)
		fill_queue(merge->lanes.entries[i].value);

	for (size_t i = 0; i < merge->lanes.nr; i++) {
		struct lane *lane = merge->lanes.entries[i].value;

		if (!lane->scheduled && approach_batch(lane))
			schedule(merge, lane);
	}
	merge->has_news = false;
}

void merge_until(struct merge *merge, u64 until)
{
	if (merge->has_news)
		schedule_news(merge);

	while (merge->nr_scheduled &&
	       log_clock_convert(&merge->common->clock, merge->heap[0]->due) <= until) {
		struct lane *lane = merge->heap[0];

		lane->scheduled = take_turn(merge, lane, until);
		sift_down(merge, lane->scheduled ? lane : merge->heap[--merge->nr_scheduled]);
	}
}

void merge_end(struct merge *merge)
{
	for (size_t i = 0; i < merge->lanes.nr; i++)
		replay_suspend(&((struct lane *)merge->lanes.entries[i].value)->replay);
}
