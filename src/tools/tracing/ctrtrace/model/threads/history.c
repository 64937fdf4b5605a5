// SPDX-License-Identifier: GPL-2.0

#include "model/threads/history.h"

#define RING_SIZE	131072

static void remember(struct observer *observer, struct thread *thread,
		     const struct stretch *stretch)
{
	struct history *history = container_of(observer, struct history, observer);
	struct memory *memory;

	if (++history->nr < RING_SIZE)
		history->ring = grow(history->ring, history->nr, sizeof(*memory));
	memory = &history->ring[history->nr % RING_SIZE];
	memory->stretch = *stretch;
	memory->thread = thread;
	memory->earlier_of_thread = thread->newest;
	thread->newest = history->nr;
	if (stretch->kind == TIME_RUNNING) {
		memory->earlier_on_cpu = history->newest_on_cpu[stretch->cpu];
		history->newest_on_cpu[stretch->cpu] = history->nr;
	}
}

void history_start(struct history *history, struct threads *threads)
{
	history->threads = threads;
	history->observer.spent = remember;
	threads_observe(threads, &history->observer);
}

void walk_cpu(struct walk *walk, int cpu)
{
	const struct thread_cpu *state = walk->history->threads->cpus[cpu];

	walk->on_cpu = true;
	walk->next = walk->history->newest_on_cpu[cpu];
	walk->running = state ? state->current : NULL;
}

void walk_thread(struct walk *walk, const struct thread *thread)
{
	walk->next = thread->newest;
	walk->running = thread->open.kind == TIME_RUNNING ? thread : NULL;
}

static bool visit(struct walk *walk, const struct thread *thread, const struct stretch *stretch,
		  u64 end)
{
	walk->thread = thread;
	walk->stretch = stretch;
	walk->ns = overlap(stretch->begin, end, walk->from, walk->to);
	return walk->ns;
}

bool walk_back(struct walk *walk)
{
	const struct history *history = walk->history;
	const struct thread *running = walk->running;

	walk->running = NULL;
	if (running && visit(walk, running, &running->open, END_OF_TIME))
		return true;

	while (walk->next && history->nr - walk->next < RING_SIZE && *walk->credit) {
		const struct memory *memory = &history->ring[walk->next % RING_SIZE];

		if (memory->stretch.end <= walk->from)
			break;
		--*walk->credit;
		walk->next = walk->on_cpu ? memory->earlier_on_cpu : memory->earlier_of_thread;
		if (visit(walk, memory->thread, &memory->stretch, memory->stretch.end))
			return true;
	}
	return false;
}
