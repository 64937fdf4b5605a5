/* SPDX-License-Identifier: GPL-2.0 */
/* Work of a known size, and the tasks that do it. */
#ifndef SELFTESTS_WORKLOAD_H
#define SELFTESTS_WORKLOAD_H

#include "suite.h"

#define MSEC 1000000LL
#define SECOND (1000 * MSEC)

/* A system call, and then a loop that turns at least once. */
struct step {
	unsigned long arguments[3];
	unsigned long loops;
	long call;		/* its number; afterwards, its result */
};

struct step write_step(int fd, const char *value, unsigned long loops);
struct step read_step(int fd, __s64 *count, unsigned long loops);
struct step idle_step(unsigned long loops);

/* Runs the steps with no instruction but those that step_instructions() counts. */
void run_steps(struct step *steps, int count);

/* User-mode instructions from one step's system call to the next step's. */
static inline __s64 step_instructions(unsigned long loops)
{
	return 2LL * loops + 7;
}

void spin(unsigned long loops);
/* How many turns take this long, as first measured. */
unsigned long loops_for(__s64 ns);
/* One step's worth of instructions, between two flushes or two markers. */
void flushed_loop(unsigned long loops);
void marked_loop(unsigned long loops);
/* The same between two writes to ftrace_marker_fd(), as an Android app makes them. */
void atrace_loop(unsigned long loops);

__s64 now(void);
void sleep_until(__s64 time);
void nap(__s64 ns);

void move_to(int cpu);
/* Stays on home_cpu(), ahead of every other task. Children get only the CPU. */
void take_home_cpu(void);
/*
 * For a test that spins for seconds. It stays ahead of ordinary tasks, but not
 * of interrupt threads, or of the thread that feeds a hardware watchdog.
 */
void give_way_to_real_time(void);
void leave_real_time(void);
/* Runs a little and sleeps a little on each of @cpus, then goes home. */
void visit(__u64 cpus);

/* Returns a new cgroup's directory, or NULL if the v2 hierarchy is not mounted. */
char *new_cgroup(const char *name);
/* @task is 0 for the caller. It must have ended by the end of the test. */
void join_cgroup(const char *directory, pid_t task);

/* fork(), with a child that does not outlive its parent. */
pid_t fork_task(void);
pid_t spawn(void (*work)(unsigned long), unsigned long argument);
/* Fails unless the task exits with 0. */
void join(pid_t task);
/* Wakes up and preempts @task all the time, until that has ended. */
void storm(pid_t task);
/* Spins until stop_task(). */
pid_t spawn_spinner(void);
void stop_task(pid_t task);

/* After take_home_cpu(): a task that makes each sched_yield() two switches. */
pid_t spawn_yielder(void);
void switch_tasks(int switches);

#endif
