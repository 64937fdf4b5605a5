/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The model of each thread's time. From switches, wake-ups and interrupts, it cuts a
 * thread's life into stretches: running, runnable, blocked, or unknown where the
 * trace does not say. They follow each other with no hole and no overlap.
 */
#ifndef CTRTRACE_MODEL_THREADS_THREADS_H
#define CTRTRACE_MODEL_THREADS_THREADS_H

#include "model/threads/thread.h"

/**
 * struct thread_cpu - what one CPU is doing
 * @number: the CPU
 * @current: its thread, or NULL if that is unknown
 * @last: the time of its last event
 * @idle: its idle task, which never waits
 */
struct thread_cpu {
	int number;
	struct thread *current;
	u64 last;
	struct thread idle;
};

/**
 * struct threads - all threads of a trace
 * @listener: how it gets events
 * @trace: where they come from
 * @all: every thread but the idle ones, in the order in which they were seen
 * @nr: their number
 * @by_pid: a pointer to each pid's latest
 * @cpus: by number; NULL for one that has had no event
 * @now: the latest time so far; an earlier event is taken to be at this time
 * @nr_breaks: how often a CPU had another thread than it should
 * @nr_late: events that were far out of order
 */
struct threads {
	struct listener listener;
	struct trace *trace;
	struct thread **all;
	size_t nr;
	struct map by_pid;
	struct thread_cpu *cpus[MAX_CPUS];
	u64 now;
	u64 nr_breaks;
	u64 nr_late;
};

struct thread_cpu *threads_cpu(struct threads *threads, int number);

struct thread *threads_create(struct threads *threads, const struct task *task, u64 time);
/* Returns the last thread that had this pid, or NULL. */
struct thread *threads_latest(const struct threads *threads, int pid);
/* Returns the living thread of @task, which may be first seen at @time. */
struct thread *threads_get(struct threads *threads, const struct task *task, u64 time);
/* A thread's name and process may change, or come to be known, at any time. */
void thread_update(const struct threads *threads, struct thread *thread);
/* Ends the open stretch at @end, as one of this @kind. */
void thread_spend(struct threads *threads, struct thread *thread, enum time_kind kind, u64 end);

static inline u64 threads_within_window(const struct threads *threads, u64 begin, u64 end)
{
	const struct time_window *window = &threads->trace->window;

	return overlap(begin, end, window->begin, window->end);
}

/* Whether the trace tells when threads ran. If not, all their time is unknown. */
static inline bool threads_know_running(const struct threads *threads)
{
	return (threads->trace->details & DETAIL_SWITCH);
}

#endif
