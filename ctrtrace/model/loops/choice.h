/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which of its waits a thread's loop returns to. That is the one in which it spends most of
 * its sleep in a typical part of its life, so that a few long waits inside a turn change nothing.
 */
#ifndef CTRTRACE_MODEL_LOOPS_CHOICE_H
#define CTRTRACE_MODEL_LOOPS_CHOICE_H

#include "model/activity.h"

#define MAX_WAIT_CALLS	6
#define MAX_WAIT_PLACES	16
#define MAX_LOOP_PLACES	4
#define NO_LOOP		CALL_NONE

/**
 * struct wait_call - a thread's sleeps in one call, or in an unknown one
 * @call: that call
 * @weight: how much more likely than futex it is to be a wait for work; 0 if it is none
 * @place: where in the program they were, or 0 for anywhere
 * @nr: how many there were
 * @ns: their length
 * @round_ns: the part of that which is in this round
 * @votes: the rounds that it has won
 * @longest_run: the most that came in a row
 */
struct wait_call {
	u32 call;
	u32 weight;
	u64 place;
	u64 nr;
	u64 ns;
	u64 round_ns;
	u64 votes;
	u64 longest_run;
};

/**
 * struct wait_table - the most frequent of those
 * @at: they
 * @nr: their number
 * @nr_in_round: the sleeps in this round
 * @last: where the last sleep is counted
 * @run: how many in a row were there
 */
struct wait_table {
	struct wait_call *at;
	u32 nr;
	u32 nr_in_round;
	u32 last;
	u64 run;
};

/**
 * struct thread_waits - all zeros is a thread that has not slept
 * @calls: its sleeps, by call
 * @places: by place too, which only a log with stacks has
 * @events: by place, those in calls for events, which @places has only by call
 */
struct thread_waits {
	struct wait_table calls;
	struct wait_table places;
	struct wait_table events;
};

enum loop_doubt {
	DOUBT_NONE,
	DOUBT_LOCKS,	/* the call is also how a lock is waited for */
	DOUBT_RIVAL,	/* the thread sleeps about as much in another call */
	DOUBT_BUSY,	/* it is so seldom asleep that most turns must follow without a sleep */
};

/**
 * struct loop - one thread's
 * @call: NO_LOOP if there is none, and CALL_UNKNOWN if any that can wait for work ends a turn
 * @doubt: why that may be wrong
 * @rival: the other call, for DOUBT_RIVAL
 * @nr_places: the number of @places; 0 if the call ends a turn wherever it is made
 * @places: where else it does
 * @outer_place: if this is not 0, it also does anywhere that is not much deeper in the stack
 */
struct loop {
	u32 call;
	enum loop_doubt doubt;
	u32 rival;
	u32 nr_places;
	u64 places[MAX_LOOP_PLACES];
	u64 outer_place;
};

/* Whether this sleep ends a turn. @place is 0 if unknown. */
bool loop_waits_in(const struct loop *loop, u32 call, u64 place);

/* Whether a thread that leaves its CPU like this may be waiting for work. */
static inline bool is_idle_sleep(const struct task_switch *change)
{
	return change->state == STATE_SLEEPING && !change->iowait && change->call != CALL_NONE;
}

/* Takes each such sleep. */
void thread_waits_add(struct thread_waits *waits, u32 call, u64 place, u64 ns);
/* For the last of them, if it had a place. Only its stack can show that it was. */
bool thread_waits_may_be_lock(const struct thread_waits *waits);
void thread_waits_note_lock(struct thread_waits *waits);
void thread_waits_free(struct thread_waits *waits);
/* @life_ns is the time in which the thread made them. */
struct loop loop_choose(const struct thread_waits *waits, u64 life_ns);
/* For Go's threads, which wait for work in several calls, and never for a goroutine's lock. */
struct loop loop_round_any_wait(const struct thread_waits *waits, u64 life_ns);

#endif
