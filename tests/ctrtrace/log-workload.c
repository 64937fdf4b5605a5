// SPDX-License-Identifier: GPL-2.0
/* Work of a known size, for what only the log can show. */
#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MILLION	1000000UL
#define PAGE	4096
#define TRACING	"/sys/kernel/tracing/"

static void run(unsigned long instructions)
{
	unsigned long turns = instructions / 2;

	asm volatile("1: subs %0, %0, #1\n\tbne 1b" : "+r"(turns) : : "cc");
}

static int open_to_write(const char *path)
{
	int fd = open(path, O_WRONLY);

	if (fd < 0)
		err(1, "%s", path);
	return fd;
}

/* A write to trace_marker fails while its buffer is off or full. */
static void put(int fd, const char *text)
{
	syscall(SYS_write, fd, text, strlen(text));
}

/* Each pass has the same instructions, and every fourth is switched out. */
static void run_passes(const char *marker, const char *begin, int nr, unsigned long size)
{
	int fd = open_to_write(marker);

	for (int i = 0; i < nr; i++) {
		struct timespec nap = { .tv_nsec = i % 4 ? -1 : 100000 };

		put(fd, begin);
		run(size);
		syscall(SYS_nanosleep, &nap, NULL);
		put(fd, "E");
	}
}

static void run_calls(void)
{
	for (int i = 0; i < 1000; i++)
		syscall(SYS_getpgid, 0);
	for (int i = 0; i < 30; i++)
		syscall(SYS_sched_get_priority_max, 0);
}

static void run_in(const char *cgroup, unsigned long instructions)
{
	put(open_to_write(cgroup), "0");
	run(instructions);
}

static void run_cgroups(void)
{
	run_in("/tmp/cgroup/a/cgroup.procs", 10 * MILLION);
	run_in("/tmp/cgroup/a/b/cgroup.procs", 20 * MILLION);
	run_in("/tmp/cgroup/cgroup.procs", MILLION);
}

/*
 * With no disk, a wait for a locked page is the one that counts as I/O. This task naps,
 * preempts one that may be writing to a page, and then faults on that page.
 */
static void run_contended(void)
{
	int fd = syscall(SYS_memfd_create, "page", 0);
	int marker = open_to_write(TRACING "trace_marker");
	char *page = mmap(NULL, PAGE, PROT_WRITE, MAP_SHARED, fd, 0);
	static char zeros[PAGE];
	pid_t writer;

	if (page == MAP_FAILED || ftruncate(fd, PAGE))
		err(1, "a shared page");
	writer = fork();
	while (!writer)
		syscall(SYS_pwrite64, fd, zeros, PAGE, 0L, 0L, 0L);
	if (writer < 0 || sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 1 }))
		err(1, "a writer to preempt");

	for (int i = 0; i < 100; i++) {
		madvise(page, PAGE, MADV_DONTNEED);
		put(marker, "B|1|nap");
		usleep(200 + 7 * i);
		put(marker, "E");
		put(marker, "B|1|fault");
		*page = 1;
		put(marker, "E");
	}
	kill(writer, SIGKILL);
	wait(NULL);
}

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		if (!strcmp(argv[i], "ours"))
			run_passes(TRACING "perf_trace_counters/marker", "B|1|ours",
				   8, 3 * MILLION);
		else if (!strcmp(argv[i], "apps"))
			run_passes(TRACING "trace_marker", "B|1|apps", 8, 3 * MILLION);
		else if (!strcmp(argv[i], "many"))
			run_passes(TRACING "perf_trace_counters/marker", "B|many", 1000, 20000);
		else if (!strcmp(argv[i], "calls"))
			run_calls();
		else if (!strcmp(argv[i], "cgroups"))
			run_cgroups();
		else if (!strcmp(argv[i], "contended"))
			run_contended();
		else if (!strcmp(argv[i], "hog"))
			run(200 * MILLION);
		else
			errx(2, "there is no work called '%s'", argv[i]);
	}
	return 0;
}
