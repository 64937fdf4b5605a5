// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <mntent.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>

#include "pmu.h"
#include "tracer.h"
#include "workload.h"

#define TOP_PRIORITY 99

struct step write_step(int fd, const char *value, unsigned long loops)
{
	return (struct step) { { fd, (unsigned long)value, strlen(value) }, loops, __NR_write };
}

struct step read_step(int fd, __s64 *count, unsigned long loops)
{
	return (struct step) { { fd, (unsigned long)count, sizeof(*count) }, loops, __NR_read };
}

struct step idle_step(unsigned long loops)
{
	return (struct step) { {}, loops, __NR_getpid };
}

/*
 * The code is aligned to lie in one page, since an instruction that faults
 * may be counted twice.
 */
#ifdef __aarch64__
static void execute(struct step *step, unsigned long count)
{
	asm volatile(".balign 64\n"
		     "1:	ldp	x0, x1, [%0], #40\n"
		     "	ldp	x2, x3, [%0, #-24]\n"
		     "	ldr	x8, [%0, #-8]\n"
		     "	svc	#0\n"
		     "	str	x0, [%0, #-8]\n"
		     "2:	subs	x3, x3, #1\n"
		     "	b.ne	2b\n"
		     "	cmp	%0, %1\n"
		     "	b.ne	1b\n"
		     : "+&r" (step) : "r" (step + count)
		     : "x0", "x1", "x2", "x3", "x8", "cc", "memory");
}
#else
static void execute(struct step *steps, unsigned long count)
{
	register struct step *step asm("r4") = steps;
	register struct step *end asm("r5") = steps + count;

	/* r7 may be the frame pointer, and so cannot be listed as clobbered. */
	asm volatile("	mov	r6, r7\n"
		     ".balign 64\n"
		     "1:	ldm	%0!, {r0-r3}\n"
		     "	ldr	r7, [%0]\n"
		     "	svc	#0\n"
		     "	str	r0, [%0]\n"
		     "2:	subs	r3, r3, #1\n"
		     "	bne	2b\n"
		     "	adds	%0, %0, #4\n"
		     "	cmp	%0, %1\n"
		     "	bne	1b\n"
		     "	mov	r7, r6\n"
		     : "+&r" (step) : "r" (end)
		     : "r0", "r1", "r2", "r3", "r6", "cc", "memory");
}
#endif

void run_steps(struct step *steps, int count)
{
	int i;

	execute(steps, count);
	for (i = 0; i < count; i++)
		if (steps[i].call < 0)
			die("step %d failed: %s", i, strerror(-steps[i].call));
}

void spin(unsigned long loops)
{
	struct step step = idle_step(loops);

	run_steps(&step, 1);
}

static void loop_between(int fd, const char *first, const char *last, unsigned long loops)
{
	struct step steps[] = { write_step(fd, first, loops), write_step(fd, last, 1) };

	run_steps(steps, ARRAY_SIZE(steps));
}

void flushed_loop(unsigned long loops)
{
	loop_between(flush_fd(), "1", "1", loops);
}

void marked_loop(unsigned long loops)
{
	loop_between(marker_fd(), "B|loop", "E", loops);
}

void atrace_loop(unsigned long loops)
{
	loop_between(ftrace_marker_fd(), "B|1|loop", "E|1", loops);
}

static __s64 read_clock(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return time.tv_sec * SECOND + time.tv_nsec;
}

__s64 now(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

static __s64 thread_time(void)
{
	return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

/* The best of a few tries, since a page fault or a tick can take as long as the loop. */
static __s64 time_to_spin(unsigned long loops)
{
	__s64 best = SECOND;
	int i;

	for (i = 0; i < 3; i++) {
		__s64 taken = -thread_time();

		spin(loops);
		taken += thread_time();
		if (taken < best)
			best = taken;
	}
	return best;
}

unsigned long loops_for(__s64 ns)
{
	const unsigned long sample = 200000;
	static __s64 sample_ns;

	if (!sample_ns)
		sample_ns = time_to_spin(sample);
	return ns * sample / sample_ns + 1;
}

void sleep_until(__s64 time)
{
	struct timespec end = { .tv_sec = time / SECOND, .tv_nsec = time % SECOND };

	while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, NULL) == EINTR)
		;
}

void nap(__s64 ns)
{
	sleep_until(now() + ns);
}

void move_to(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		die("cannot move to CPU %d: %s", cpu, strerror(errno));
}

static void set_fifo_priority(pid_t task, int priority)
{
	struct sched_param param = { .sched_priority = priority };

	if (sched_setscheduler(task, SCHED_FIFO | SCHED_RESET_ON_FORK, &param))
		die("cannot use SCHED_FIFO: %s", strerror(errno));
}

void take_home_cpu(void)
{
	move_to(home_cpu());
	set_fifo_priority(0, TOP_PRIORITY);
}

void give_way_to_real_time(void)
{
	set_fifo_priority(0, 1);
}

void leave_real_time(void)
{
	if (sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){}))
		die("cannot use SCHED_OTHER: %s", strerror(errno));
}

void visit(__u64 cpus)
{
	int cpu;

	for_each_cpu(cpu, cpus) {
		move_to(cpu);
		spin(10000);
		nap(MSEC);
		spin(10000);
	}
	move_to(home_cpu());
}

/* It is not mounted here if missing: a new mount would reset the hierarchy's options. */
char *new_cgroup(const char *name)
{
	FILE *mounts = setmntent("/proc/mounts", "r");
	struct mntent *mount;
	char *directory;

	while (mounts && (mount = getmntent(mounts))) {
		if (strcmp(mount->mnt_type, "cgroup2"))
			continue;
		directory = text("%s/selftest-%d-%s", mount->mnt_dir, getpid(), name);
		if (!try_make_directory(directory))
			return directory;
	}
	return NULL;
}

void join_cgroup(const char *directory, pid_t task)
{
	write_file(text("%s/cgroup.procs", directory), text("%d", task));
}

pid_t fork_task(void)
{
	pid_t task = fork();

	if (task < 0)
		die("cannot fork: %s", strerror(errno));
	return task;
}

pid_t spawn(void (*work)(unsigned long), unsigned long argument)
{
	pid_t task = fork_task();

	if (!task) {
		work(argument);
		_exit(0);
	}
	return task;
}

void join(pid_t task)
{
	int status = -1;

	if (waitpid(task, &status, 0) != task || status)
		die("task %d ended with status %#x", task, status);
}

/* The naps grow, since on a slow machine the two switches may use up all of a short one. */
void storm(pid_t task)
{
	__s64 ns;

	for (ns = MSEC / 3; !waitpid(task, NULL, WNOHANG); ns += MSEC / 1000)
		nap(ns);
}

static void spin_forever(unsigned long loops)
{
	for (;;)
		spin(loops);
}

pid_t spawn_spinner(void)
{
	return spawn(spin_forever, 1000000);
}

void stop_task(pid_t task)
{
	kill(task, SIGKILL);
	waitpid(task, NULL, 0);
}

pid_t spawn_yielder(void)
{
	pid_t task = fork_task();

	while (!task)
		sched_yield();
	set_fifo_priority(task, TOP_PRIORITY);
	return task;
}

void switch_tasks(int switches)
{
	pid_t yielder = spawn_yielder();

	for (; switches > 0; switches -= 2)
		sched_yield();
	stop_task(yielder);
}
