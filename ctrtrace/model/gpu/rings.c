// SPDX-License-Identifier: GPL-2.0

#include <stdint.h>

#include "model/gpu/rings.h"

#define MAX_HOMES	4096

/* @firsts has, for each of its firmware's channels, the job that is first in some ring. */
struct gpu {
	int nr_hardware;
	int nr_firmware;
	const struct ring_entry *firsts[NR_RING_CHANNELS];
};

/* Only a hardware ring has a lasting @channel, and only the others have a @key. */
struct ring {
	TAILQ_HEAD(, ring_entry) entries;
	int nr;
	struct gpu *gpu;
	int channel;
	u64 key;
	u64 last_end;
};

struct alike_rings {
	struct ring at[MAX_ALIKE_RINGS];
};

/* An entity keeps to one ring, and the scheduler's count says how many jobs are ahead there. */
static struct ring *choose_ring(struct rings *rings, struct alike_rings *alike, int nr_alike,
				u64 entity, int nr_ahead, bool *is_sure)
{
	struct ring *best = NULL;
	int *home, nr_fitting = 0;

	if (rings->homes.nr == MAX_HOMES)
		map_clear(&rings->homes);
	home = map_get(&rings->homes, entity, (uintptr_t)alike, sizeof(*home));
	if (*home && alike->at[*home - 1].nr == nr_ahead)
		return &alike->at[*home - 1];

	for (struct ring *ring = alike->at; ring < alike->at + nr_alike; ring++) {
		if (ring->nr != nr_ahead)
			continue;
		nr_fitting++;
		if (!best || ring->last_end > best->last_end)
			best = ring;
	}
	*is_sure = nr_fitting == 1 || !nr_ahead;
	if (!best)
		return &alike->at[*home ? *home - 1 : 0];
	*home = *is_sure ? best - alike->at + 1 : 0;
	return best;
}

static struct ring *hardware_ring(struct rings *rings, struct gpu *gpu, struct ring_entry *entry,
				  int nr_alike, int nr_ahead)
{
	struct alike_rings *alike = map_get(&rings->hardware, (uintptr_t)gpu,
					    (uintptr_t)entry->run.ring, sizeof(*alike));
	struct ring *ring = alike->at;
	bool is_sure = true;

	if (nr_alike > 1)
		ring = choose_ring(rings, alike, nr_alike, entry->run.job.id.context, nr_ahead,
				   &is_sure);
	if (!ring->channel)
		ring->channel = CHANNEL_RING0 + gpu->nr_hardware++ % NR_RING_CHANNELS;
	entry->found_empty = !nr_ahead;
	entry->follows_unseen = nr_ahead > ring->nr || !is_sure;
	return ring;
}

static struct ring *firmware_ring(struct rings *rings, struct gpu *gpu, struct ring_entry *entry,
				  bool is_shared, int nr_ahead)
{
	u64 key = is_shared ? (uintptr_t)entry->run.ring : entry->run.job.id.context;
	struct ring *ring = map_get(&rings->firmware, (uintptr_t)gpu, key, sizeof(*ring));

	ring->key = key;
	entry->run.is_ring_shared = is_shared;
	/* For one client's ring, the scheduler may count credits and not jobs. */
	entry->found_empty = is_shared ? !nr_ahead : !ring->nr;
	entry->follows_unseen = is_shared && nr_ahead > ring->nr;
	return ring;
}

/* Returns 0 if none is free. */
static int take_channel(struct gpu *gpu, const struct ring_entry *entry)
{
	int i = 0;

	while (i < gpu->nr_firmware && gpu->firsts[i])
		i++;
	if (i == NR_RING_CHANNELS)
		return 0;
	gpu->nr_firmware += i == gpu->nr_firmware;
	gpu->firsts[i] = entry;
	return CHANNEL_FIRMWARE0 + i;
}

static void begin(struct rings *rings, struct ring_entry *entry)
{
	struct job_user *user = rings->user;
	struct ring *ring = entry->ring;
	struct run *run = &entry->run;

	run->channel = ring->channel ?: take_channel(ring->gpu, entry);
	if (!run->channel)
		return;
	run->begin = entry->handed > ring->last_end ? entry->handed : ring->last_end;
	run->first = true;
	entry->is_running = true;

	if (!user->takes_all && !window_has(&user->trace->window, run->begin))
		entry->use = ENTRY_HIDDEN;
	if (entry->use == ENTRY_SHOWN && user->began)
		user->began(user, run);
}

void rings_enter(struct rings *rings, struct ring_entry *entry, const struct ring_traits *traits,
		 int nr_in_ring, u64 time)
{
	const struct job *job = &entry->run.job;
	struct gpu *gpu = map_get(&rings->gpus, (uintptr_t)job->gpu, 0, sizeof(*gpu));
	int nr_ahead = nr_in_ring > 1 ? nr_in_ring - 1 : 0;
	struct ring *ring;

	if (traits->kind == RING_HARDWARE)
		ring = hardware_ring(rings, gpu, entry, traits->nr_alike, nr_ahead);
	else
		ring = firmware_ring(rings, gpu, entry, traits->kind == RING_SHARED, nr_ahead);

	if (!ring->nr++)
		TAILQ_INIT(&ring->entries);
	TAILQ_INSERT_TAIL(&ring->entries, entry, link);
	ring->gpu = gpu;
	entry->ring = ring;
	entry->handed = time;
	if (ring->nr == 1 && entry->found_empty)
		begin(rings, entry);
}

struct ring_entry *rings_first(const struct ring_entry *entry)
{
	return TAILQ_FIRST(&entry->ring->entries);
}

/* Firmware that ends jobs out of turn may have given this one's time to any of them. */
static bool is_contested(const struct rings *rings, const struct ring_entry *entry)
{
	const struct gpu *gpu = entry->ring->gpu;

	for (int i = 0; i < gpu->nr_firmware; i++) {
		const struct ring_entry *rival = gpu->firsts[i];

		if (rival && rival->run.job.tgid != entry->run.job.tgid &&
		    rival->run.begin < entry->run.begin)
			return true;
	}
	return rings->unknown_done > entry->run.begin;
}

static void leave(struct rings *rings, struct ring_entry *entry, bool whole)
{
	struct ring_entry *next = TAILQ_NEXT(entry, link);
	struct job_user *user = rings->user;
	struct ring *ring = entry->ring;

	if (entry->use == ENTRY_SHOWN && entry->is_running)
		user->ended(user, &entry->run, whole);
	user->nr_cut += entry->use == ENTRY_CUT || (entry->use == ENTRY_SHOWN && !whole);

	if (entry->is_running && !ring->channel)
		ring->gpu->firsts[entry->run.channel - CHANNEL_FIRMWARE0] = NULL;
	TAILQ_REMOVE(&ring->entries, entry, link);
	entry->ring = NULL;
	if (!--ring->nr && !ring->channel)
		map_remove(&rings->firmware, (uintptr_t)ring->gpu, ring->key);
	else if (next && next == TAILQ_FIRST(&ring->entries) &&
		 (next->found_empty || !next->follows_unseen))
		begin(rings, next);
}

void rings_finish(struct rings *rings, struct ring_entry *entry, u64 time)
{
	const struct job_user *user = rings->user;
	struct run *run = &entry->run;
	bool whole = entry->is_running && run->begin <= time;

	run->end = time;
	run->contested = !entry->ring->channel && is_contested(rings, entry);
	if (!whole || entry->use == ENTRY_CUT)
		rings->unknown_done = time;
	entry->ring->last_end = time;
	leave(rings, entry, whole && (user->takes_all || window_has(&user->trace->window, time)));
}

void rings_abandon(struct rings *rings, struct ring_entry *entry)
{
	struct ring_entry *next = TAILQ_NEXT(entry, link);

	if (next)
		next->follows_unseen = true;
	leave(rings, entry, false);
}
