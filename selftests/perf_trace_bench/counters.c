// SPDX-License-Identifier: GPL-2.0
/*
 * The perf events that the peers read. All are CPU-wide, like ours: an event
 * that follows a task would have perf reprogram the PMU at each switch.
 */
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "bench.h"

#define SPIN_NS		2000000
#define LEAD_TRIES	8

static int fds[MAX_COUNTERS + 1];
static int nr_fds;

/* Returns a descriptor that close_events() closes, or -1 after a remark(). */
int open_event(struct perf_event_attr *attr, int leader)
{
	int fd;

	attr->size = sizeof(*attr);
	attr->pinned = leader < 0;
	fd = syscall(__NR_perf_event_open, attr, -1, settings.cpu, leader, 0);
	if (fd < 0)
		remark("perf_event_open, event %d: %m", nr_fds + 1);
	else
		fds[nr_fds++] = fd;
	return fd;
}

/* Counter 0 counts cycles and the others instructions, as ours do. */
int open_counter(int index, int leader)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_HARDWARE,
		.config = index ? PERF_COUNT_HW_INSTRUCTIONS : PERF_COUNT_HW_CPU_CYCLES,
	};

	return open_event(&attr, leader);
}

/* A pinned event that found no room on the PMU reads as end of file. */
int check_on_pmu(int fd)
{
	uint64_t values[MAX_COUNTERS + 2];

	if (read(fd, values, sizeof(values)) <= 0)
		return unavailable("the PMU has too few free counters");
	return 0;
}

void close_events(void)
{
	/* A BPF map lets go of an event late, and the next row needs the counter. */
	for (int i = 0; i < nr_fds; i++)
		ioctl(fds[i], PERF_EVENT_IOC_DISABLE, 0);
	while (nr_fds)
		close(fds[--nr_fds]);
}

/*
 * How far the counter is ahead of the clock. One that cannot be read stands still.
 * An interrupt between the two readings lessens the lead, so the greatest is right.
 */
static int64_t lead_of(int fd)
{
	int64_t greatest = INT64_MIN;

	for (int i = 0; i < LEAD_TRIES; i++) {
		uint64_t count;
		int64_t lead;

		if (read(fd, &count, sizeof(count)) <= 0)
			count = 0;
		lead = count - now_ns();
		if (lead > greatest)
			greatest = lead;
	}
	return greatest;
}

static bool keeps_pace_with_clock(int fd)
{
	int64_t lead = lead_of(fd);
	uint64_t end = now_ns() + SPIN_NS;

	while (now_ns() < end)
		;
	return llabs(lead_of(fd) - lead) < SPIN_NS / 200;
}

/* No silicon runs this loop at one cycle and one instruction to the nanosecond. */
bool clock_counts_instructions(void)
{
	bool icount = keeps_pace_with_clock(open_counter(0, -1)) &&
		      keeps_pace_with_clock(open_counter(1, -1));

	close_events();
	return icount;
}
