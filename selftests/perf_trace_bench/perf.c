// SPDX-License-Identifier: GPL-2.0
/*
 * perf's leader sampling: a group whose leader fires at each switch and reads
 * the others. A sample has only what a slice cannot do without: the task, the
 * time and the counts. Nobody is woken to read it.
 */
#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "bench.h"

/* In 64-bit words, which the end of the ring never cuts in two. */
enum sample_word { HEADER, TASK, TIME, NR_VALUES, LEADER_VALUE, FIRST_COUNT };

union word {
	struct perf_event_header header;
	uint32_t tgid;
	uint64_t value;
};

static struct perf_event_mmap_page *ring = MAP_FAILED;
static int nr_counters;

static size_t mapping_bytes(void)
{
	return getpagesize() + buffer_bytes();
}

static int start_group(const struct row *row, uint32_t type, uint64_t config)
{
	struct perf_event_attr attr = {
		.type = type,
		.config = config,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_READ,
		.read_format = PERF_FORMAT_GROUP,
		.disabled = 1,
	};
	int leader = open_event(&attr, -1);

	if (leader < 0)
		return UNAVAILABLE;
	for (nr_counters = 0; nr_counters < row->counters; nr_counters++)
		if (open_counter(nr_counters, leader) < 0)
			return UNAVAILABLE;

	ring = mmap(NULL, mapping_bytes(), PROT_READ | PROT_WRITE, MAP_SHARED, leader, 0);
	if (ring == MAP_FAILED || ioctl(leader, PERF_EVENT_IOC_ENABLE, 0))
		return unavailable("cannot start perf's ring buffer: %m");
	return check_on_pmu(leader);
}

static int start_by_tracepoint(const struct row *row)
{
	char *path = tracefs_file("events/sched/sched_switch/id"), *id = try_read(path);

	return id ? start_group(row, PERF_TYPE_TRACEPOINT, atoi(id)) : file_trouble(path, errno);
}

static int start_by_switches(const struct row *row)
{
	return start_group(row, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES);
}

static const union word *word_at(uint64_t record, int word)
{
	return (void *)ring + ring->data_offset +
	       ((record + word * sizeof(union word)) & (ring->data_size - 1));
}

static bool is_good(uint64_t record, uint32_t tgid)
{
	if (word_at(record, HEADER)->header.type != PERF_RECORD_SAMPLE ||
	    word_at(record, TASK)->tgid != tgid ||
	    word_at(record, NR_VALUES)->value != nr_counters + 1U)
		return false;
	for (int i = 0; i < nr_counters; i++)
		if (!word_at(record, FIRST_COUNT + i)->value)
			return false;
	return true;
}

static long drain(void)
{
	uint64_t head = __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE);
	pid_t tgid = getpid();
	long records = 0;

	for (uint64_t at = ring->data_tail; at < head; at += word_at(at, HEADER)->header.size)
		records += is_good(at, tgid);
	__atomic_store_n(&ring->data_tail, head, __ATOMIC_RELEASE);
	return records;
}

static void stop(void)
{
	if (ring != MAP_FAILED)
		munmap(ring, mapping_bytes());
	ring = MAP_FAILED;
	close_events();
}

const struct recorder perf_by_tracepoint = { start_by_tracepoint, drain, stop };
const struct recorder perf_by_switches = { start_by_switches, drain, stop };
