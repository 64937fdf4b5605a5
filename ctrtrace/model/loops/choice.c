// SPDX-License-Identifier: GPL-2.0

#include "base/alloc.h"
#include "model/loops/choice.h"

/* A wait inside a turn outvotes the loop's own only if it comes once in twice as many sleeps. */
#define SLEEPS_PER_ROUND	4

/* A call that is only for waiting for events makes a loop with fewer sleeps. */
#define LEAST_SLEEPS		5
#define LEAST_EVENT_SLEEPS	2

/* A thread that is in its wait for less than this part of its life is busy. */
#define LEAST_IDLE_PART		20

/* The frames of one loop differ by less, as when a runtime compiles it or takes another way in. */
#define NESTED_BYTES		512

enum { WEIGHT_LOCK = 1, WEIGHT_INPUT = 2, WEIGHT_EVENTS = 16 };

static const struct {
	const char *name;
	u32 weight;
} weights[] = {
	{ "epoll_wait", WEIGHT_EVENTS }, { "epoll_pwait2", WEIGHT_EVENTS },
	{ "accept", WEIGHT_EVENTS }, { "sigsuspend", WEIGHT_EVENTS }, { "pause", WEIGHT_EVENTS },

	{ "poll", WEIGHT_INPUT }, { "select", WEIGHT_INPUT }, { "nanosleep", WEIGHT_INPUT },
	{ "read", WEIGHT_INPUT }, { "readv", WEIGHT_INPUT }, { "recv", WEIGHT_INPUT },
	{ "recvmsg", WEIGHT_INPUT }, { "recvmmsg", WEIGHT_INPUT }, { "msgrcv", WEIGHT_INPUT },
	{ "mq_timedreceive", WEIGHT_INPUT }, { "sigwait", WEIGHT_INPUT }, { "ioctl", WEIGHT_INPUT },
	{ "io_uring_enter", WEIGHT_INPUT }, { "io_getevents", WEIGHT_INPUT },
	{ "io_pgetevents", WEIGHT_INPUT },

	{ "futex", WEIGHT_LOCK }, { "futex_waitv", WEIGHT_LOCK }, { "futex_wait", WEIGHT_LOCK },
	{ "semop", WEIGHT_LOCK }, { "semtimedop", WEIGHT_LOCK },
};

/* It is 0 for a call that only waits for its own work to be done, as write and wait4 do. */
static u32 weight_of(u32 call)
{
	if (call == CALL_UNKNOWN)
		return WEIGHT_INPUT;
	for (size_t i = 0; i < ARRAY_SIZE(weights); i++)
		if (call_is_named(call, weights[i].name))
			return weights[i].weight;
	return 0;
}

/* If there is no room, the rarest gives way. */
static struct wait_call *find_wait(struct wait_table *table, u32 room, u32 call, u64 place)
{
	u32 rarest = 0;

	for (u32 i = 0; i < table->nr; i++) {
		if (table->at[i].call == call && table->at[i].place == place)
			return &table->at[i];
		rarest = table->at[i].nr < table->at[rarest].nr ? i : rarest;
	}
	if (table->nr < room) {
		table->at = grow(table->at, table->nr, sizeof(*table->at));
		rarest = table->nr++;
	}
	table->at[rarest] = (struct wait_call){ call, weight_of(call), place };
	return &table->at[rarest];
}

static void end_round(struct wait_table *table)
{
	struct wait_call *winner = NULL;
	u64 most = 0;

	for (struct wait_call *wait = table->at; wait < table->at + table->nr; wait++) {
		if (wait->round_ns * wait->weight > most) {
			most = wait->round_ns * wait->weight;
			winner = wait;
		}
		wait->round_ns = 0;
	}
	if (winner)
		winner->votes++;
	table->nr_in_round = 0;
}

static void add_sleep(struct wait_table *table, struct wait_call *wait, u64 ns)
{
	table->run = wait->nr && wait == &table->at[table->last] ? table->run + 1 : 1;
	table->last = wait - table->at;
	if (table->run > wait->longest_run)
		wait->longest_run = table->run;
	wait->nr++;
	wait->ns += ns;
	wait->round_ns += ns + 1;
	if (wait->weight && ++table->nr_in_round == SLEEPS_PER_ROUND)
		end_round(table);
}

/* A call that is only for waiting for events competes as one, whatever its places. */
void thread_waits_add(struct thread_waits *waits, u32 call, u64 place, u64 ns)
{
	struct wait_call *wait = find_wait(&waits->calls, MAX_WAIT_CALLS, call, 0);

	add_sleep(&waits->calls, wait, ns);
	if (!place)
		return;
	if (wait->weight == WEIGHT_EVENTS)
		add_sleep(&waits->events, find_wait(&waits->events, MAX_WAIT_PLACES, call, place),
			  ns);
	if (wait->weight == WEIGHT_EVENTS || !wait->weight)
		place = 0;
	add_sleep(&waits->places, find_wait(&waits->places, MAX_WAIT_PLACES, call, place), ns);
}

bool thread_waits_may_be_lock(const struct thread_waits *waits)
{
	return waits->places.at[waits->places.last].weight == WEIGHT_LOCK;
}

void thread_waits_note_lock(struct thread_waits *waits)
{
	waits->places.at[waits->places.last].weight = 0;
}

void thread_waits_free(struct thread_waits *waits)
{
	release(waits->calls.at);
	release(waits->places.at);
	release(waits->events.at);
}

static bool recurs(const struct wait_call *wait)
{
	return wait->weight &&
	       wait->nr >= (wait->weight == WEIGHT_EVENTS ? LEAST_EVENT_SLEEPS : LEAST_SLEEPS);
}

/* An event loop may wait for many locks in each turn, but not for as long as it waits for work. */
static bool outweighs_locks(const struct wait_call *wait, const struct wait_call *locks)
{
	return wait->weight == WEIGHT_EVENTS && locks->weight == WEIGHT_LOCK &&
	       wait->nr >= LEAST_SLEEPS && wait->ns > locks->ns;
}

static bool is_better(const struct wait_call *a, const struct wait_call *b)
{
	if (outweighs_locks(a, b) || outweighs_locks(b, a))
		return outweighs_locks(a, b);
	return a->votes != b->votes ? a->votes > b->votes : a->weight * a->ns > b->weight * b->ns;
}

/* Returns the best that is in another call than @other, or NULL. */
static const struct wait_call *find_best(const struct wait_table *table,
					 const struct wait_call *other)
{
	const struct wait_call *best = NULL;

	for (u32 i = 0; i < table->nr; i++) {
		const struct wait_call *wait = &table->at[i];

		if ((!other || wait->call != other->call) && recurs(wait) &&
		    (!best || is_better(wait, best)))
			best = wait;
	}
	return best;
}

static bool is_rival(const struct wait_call *other, const struct wait_call *best)
{
	if (!other)
		return false;
	/* Its stacks show no lock, so the threads of a pool may take turns to poll and to park. */
	if (other->place && other->weight == WEIGHT_LOCK && 2 * other->ns >= best->ns)
		return true;
	if (other->weight < best->weight / WEIGHT_INPUT)
		return false;
	return 4 * other->votes > best->votes ||
	       (2 * other->nr >= best->nr && 4 * other->ns >= best->ns);
}

/* The sleeps in @call; with @of_locks, only those for locks. */
static struct wait_call sum_of(const struct wait_table *table, u32 call, bool of_locks)
{
	struct wait_call sum = {};

	for (u32 i = 0; i < table->nr; i++) {
		if (table->at[i].call != call || (of_locks && table->at[i].weight))
			continue;
		sum.nr += table->at[i].nr;
		sum.ns += table->at[i].ns;
	}
	return sum;
}

/* Coroutines, each with a stack of its own, have more places than are kept. */
static bool knows_places(const struct thread_waits *waits, const struct wait_call *best)
{
	return 4 * sum_of(&waits->places, best->call, false).nr >= 3 * best->nr;
}

/* A program may wait for work in several places, or move on from one loop to another. */
static bool is_also_for_work(const struct wait_call *wait, const struct wait_call *best)
{
	return wait->call == best->call && wait->weight &&
	       (is_rival(wait, best) ||
		(wait->longest_run >= LEAST_SLEEPS && wait->ns >= best->ns / LEAST_IDLE_PART));
}

/* The low half of a place is that of the stack pointer. */
static bool is_nested(u64 place, u64 outer)
{
	return (int)(outer - place) >= NESTED_BYTES;
}

/* That of a modal dialog, for example. */
static bool is_inner_loop(const struct wait_call *wait, const struct wait_call *usual)
{
	return wait->call == usual->call && is_nested(wait->place, usual->place) &&
	       (wait->longest_run >= LEAST_SLEEPS || 2 * wait->nr >= usual->nr);
}

static void add_places(struct loop *loop, const struct wait_table *table,
		       const struct wait_call *best,
		       bool (*ends_turn)(const struct wait_call *, const struct wait_call *))
{
	for (const struct wait_call *wait = table->at; wait < table->at + table->nr; wait++) {
		if (wait != best && !ends_turn(wait, best))
			continue;
		if (loop->nr_places == MAX_LOOP_PLACES) {
			loop->nr_places = 0;
			return;
		}
		loop->places[loop->nr_places++] = wait->place;
	}
}

/* Deep in a turn, a program may use its loop's call again, as PostgreSQL does for its locks. */
static void add_event_places(struct loop *loop, const struct wait_table *events, u64 nr_sleeps)
{
	for (u32 i = 0; i < events->nr; i++) {
		const struct wait_call *usual = &events->at[i];

		if (usual->call != loop->call || 2 * usual->nr <= nr_sleeps)
			continue;
		loop->outer_place = usual->place;
		add_places(loop, events, usual, is_inner_loop);
	}
}

struct loop loop_choose(const struct thread_waits *waits, u64 life_ns)
{
	const struct wait_table *table = &waits->calls;
	const struct wait_call *best = find_best(table, NULL), *second;
	struct loop loop = { NO_LOOP };
	bool is_busy;
	u64 lock_ns;

	if (best && knows_places(waits, best) &&
	    (find_best(&waits->places, NULL) || sum_of(&waits->places, best->call, true).nr)) {
		table = &waits->places;
		best = find_best(table, NULL);
	}
	if (!best)
		return loop;
	lock_ns = sum_of(&waits->places, best->call, true).ns;
	is_busy = sum_of(&waits->calls, best->call, false).ns < life_ns / LEAST_IDLE_PART + lock_ns;
	if (is_busy && best->weight == WEIGHT_LOCK)
		return loop;

	loop.call = best->call;
	if (best->place)
		add_places(&loop, table, best, is_also_for_work);
	else if (best->weight == WEIGHT_EVENTS)
		add_event_places(&loop, &waits->events, best->nr);
	second = find_best(table, best);
	if (is_rival(second, best)) {
		loop.doubt = DOUBT_RIVAL;
		loop.rival = second->call;
	} else if (best->weight == WEIGHT_LOCK && loop.nr_places != 1) {
		loop.doubt = DOUBT_LOCKS;
	} else if (is_busy) {
		loop.doubt = DOUBT_BUSY;
	}
	return loop;
}

struct loop loop_round_any_wait(const struct thread_waits *waits, u64 life_ns)
{
	const struct wait_table *table = &waits->calls;
	u64 nr = 0, ns = 0;

	for (u32 i = 0; i < table->nr; i++) {
		nr += table->at[i].weight ? table->at[i].nr : 0;
		ns += table->at[i].weight ? table->at[i].ns : 0;
	}
	if (nr < LEAST_EVENT_SLEEPS || ns < life_ns / LEAST_IDLE_PART)
		return (struct loop){ NO_LOOP };
	return (struct loop){ CALL_UNKNOWN };
}

bool loop_waits_in(const struct loop *loop, u32 call, u64 place)
{
	bool is_its_call = loop->call == CALL_UNKNOWN ? weight_of(call) : call == loop->call;

	if (call == CALL_NONE || !is_its_call)
		return false;
	for (u32 i = 0; i < loop->nr_places; i++)
		if (loop->places[i] == place)
			return true;
	return !loop->nr_places || !place ||
	       (loop->outer_place && !is_nested(place, loop->outer_place));
}
