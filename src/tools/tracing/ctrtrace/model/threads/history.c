// SPDX-License-Identifier: GPL-2.0

#include "model/threads/history.h"

/* The ring is larger than the caches, so a place is fetched before its turn. */
#define FETCH_AHEAD	24

static void fetch_for_writing(const struct memory *memory)
{
	__builtin_prefetch(memory, 1);
	__builtin_prefetch(&memory->earlier_on_cpu, 1);
}

static void remember(struct observer *observer, struct thread *thread,
		     const struct stretch *stretch)
{
	struct history *history = container_of(observer, struct history, observer);
	struct memory *memory;

	if (++history->nr < RING_SIZE)
		history->ring = grow(history->ring, history->nr, sizeof(*memory));
	else
		fetch_for_writing(&history->ring[(history->nr + FETCH_AHEAD) % RING_SIZE]);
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
