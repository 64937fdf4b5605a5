// SPDX-License-Identifier: GPL-2.0
/*
 * What else a device may be doing while a command runs.
 *
 * other-user counters N COMMAND...
 *	pins all of each CPU's event counters but N
 * other-user cycles COMMAND...
 *	pins each CPU's cycle counter, as the NMI watchdog does
 * other-user heartbeat COMMAND...
 *	wakes on CPU 0 at the priority of the kernel's watchdog thread, and
 *	prints the most that it was late
 */
#include <err.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define L2D_CACHE_REFILL	0x17
#define MAX_COUNTERS		32
#define BEAT_MS			250

/* Returns -1 if the PMU has no room. */
static int pin(int cpu, int type, int config)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr), .type = type, .config = config, .pinned = 1,
	};
	int fd = syscall(__NR_perf_event_open, &attr, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC);
	__u64 count;

	if (fd < 0)
		err(1, "perf_event_open");
	if (read(fd, &count, sizeof(count)) > 0)
		return fd;
	close(fd);
	return -1;
}

static void pin_all_but(int cpu, int spare)
{
	int fds[MAX_COUNTERS], count;

	for (count = 0; count < MAX_COUNTERS; count++) {
		fds[count] = pin(cpu, PERF_TYPE_RAW, L2D_CACHE_REFILL);
		if (fds[count] < 0)
			break;
	}
	if (count <= spare)
		errx(1, "CPU %d has only %d free counters", cpu, count);
	while (spare--)
		close(fds[--count]);
}

static void start(char **command)
{
	pid_t child = fork();

	if (child > 0)
		return;
	if (!child)
		execvp(command[0], command);
	err(1, "%s", command[0]);
}

static long now_ms(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

static void beat_until_exit(int *status)
{
	struct sched_param param = { .sched_priority = 50 };
	long late, latest = 0;
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(0, &cpus);
	if (sched_setaffinity(0, sizeof(cpus), &cpus) || sched_setscheduler(0, SCHED_FIFO, &param))
		err(1, "cannot take CPU 0");
	while (!waitpid(-1, status, WNOHANG)) {
		late = -now_ms() - BEAT_MS;
		usleep(BEAT_MS * 1000);
		late += now_ms();
		if (late > latest)
			latest = late;
	}
	printf("# heartbeat: at most %ld ms late\n", latest);
}

int main(int argc, char **argv)
{
	int cpu, status = -1;

	if (argc > 3 && !strcmp(argv[1], "counters")) {
		for (cpu = 0; cpu < get_nprocs(); cpu++)
			pin_all_but(cpu, atoi(argv[2]));
		start(argv + 3);
		wait(&status);
	} else if (argc > 2 && !strcmp(argv[1], "cycles")) {
		for (cpu = 0; cpu < get_nprocs(); cpu++)
			if (pin(cpu, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES) < 0)
				errx(1, "CPU %d has no free cycle counter", cpu);
		start(argv + 2);
		wait(&status);
	} else if (argc > 2 && !strcmp(argv[1], "heartbeat")) {
		start(argv + 2);
		beat_until_exit(&status);
	} else {
		errx(2, "usage: other-user (counters N | cycles | heartbeat) COMMAND...");
	}
	return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}
