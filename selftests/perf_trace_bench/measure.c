// SPDX-License-Identifier: GPL-2.0
/* Timing a load under a recorder, and checking that the recorder kept up. */
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "bench.h"

/* Over twice the most that a switch or a marker writes: perf wakes nobody. */
#define BYTES_PER_OPERATION	256

/* Their records fit in one page of the ring buffer. */
#define FEW_SWITCHES		20

/* What came of running a load once. */
struct round {
	uint64_t ns;
	long operations;
	long records_due;
};

typedef int (*load_fn)(const struct row *row, struct round *round);

char row_remark[256];

uint64_t now_ns(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

/* Holds a round. It is a power of two, as perf and BPF demand. */
size_t buffer_bytes(void)
{
	size_t bytes = getpagesize();

	while (bytes < (size_t)settings.operations * BYTES_PER_OPERATION)
		bytes *= 2;
	return bytes;
}

/* The scheduler's own count, for all our threads. */
static long switches_so_far(void)
{
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	return usage.ru_nvcsw + usage.ru_nivcsw;
}

static int switch_load(const struct row *row, struct round *round)
{
	long before = switches_so_far();
	uint64_t start = now_ns();

	if (relay_run(settings.operations))
		return FAILED;
	round->ns = now_ns() - start;
	round->operations = switches_so_far() - before;
	round->records_due = round->operations * (row->wakeups ? 2 : 1);
	return 0;
}

static int call_load(const struct row *row, struct round *round)
{
	uint64_t start = now_ns();

	for (int i = 0; i < settings.operations; i++)
		getppid();
	round->ns = now_ns() - start;
	round->operations = settings.operations;
	round->records_due = 2 * round->operations;
	return 0;
}

static int marker_load(const struct row *row, struct round *round)
{
	uint64_t start = now_ns();

	if (write_markers(settings.operations))
		return FAILED;
	round->ns = now_ns() - start;
	round->operations = settings.operations;
	/* A marker of ours has a checkpoint before it. */
	round->records_due = round->operations * (row->recorder == &our_markers ? 2 : 1);
	return 0;
}

static int run_round(const struct row *row, const struct recorder *recorder, load_fn load,
		     double *cost)
{
	struct round round;
	long records;

	/* Let the CPU's other work be done now, and not during the round. */
	usleep(20000);
	if (recorder)
		recorder->drain();
	if (stop_signal || load(row, &round))
		return FAILED;
	*cost = (double)round.ns / round.operations;
	if (!recorder)
		return 0;

	records = recorder->drain();
	if (records < round.records_due)
		return failed("%ld good records of %ld", records, round.records_due);
	return 0;
}

static int compare_costs(const void *a, const void *b)
{
	const double *x = a, *y = b;

	return (*x > *y) - (*x < *y);
}

/* The median cost of one operation of @load, under @recorder if there is one. */
static int median_cost(const struct row *row, const struct recorder *recorder, load_fn load,
		       double *median)
{
	double costs[MAX_ROUNDS];
	int trouble = recorder ? recorder->start(row) : 0;

	for (int i = 0; !trouble && i < settings.rounds; i++)
		trouble = run_round(row, recorder, load, &costs[i]);
	if (recorder)
		recorder->stop();
	if (trouble)
		return trouble;

	qsort(costs, settings.rounds, sizeof(*costs), compare_costs);
	*median = (costs[(settings.rounds - 1) / 2] + costs[settings.rounds / 2]) / 2;
	return 0;
}

int measure_switch(struct row *row)
{
	return median_cost(row, NULL, switch_load, &row->figure);
}

int measure_switch_after(struct row *row)
{
	double on;

	return median_cost(row, row->recorder, switch_load, &on) ?: measure_switch(row);
}

/* Each row has a baseline of its own, since a real CPU's speed drifts. */
static int added_cost(struct row *row, const struct recorder *baseline, load_fn load)
{
	double off, on;
	int trouble = median_cost(row, baseline, load, &off) ?:
		      median_cost(row, row->recorder, load, &on);

	if (!trouble)
		row->figure = on - off;
	row->added = true;
	return trouble;
}

int measure_added(struct row *row)
{
	return added_cost(row, NULL, switch_load);
}

int measure_added_to_call(struct row *row)
{
	return added_cost(row, NULL, call_load);
}

int measure_added_to_marker(struct row *row)
{
	return added_cost(row, &trace_marker, marker_load);
}

int measure_marker(struct row *row)
{
	return median_cost(row, row->recorder, marker_load, &row->figure);
}

static int weigh_slices(struct row *row)
{
	long bytes, entries;

	row->recorder->drain();
	if (relay_run(FEW_SWITCHES))
		return FAILED;
	if (ftrace_pause())
		return UNAVAILABLE;

	bytes = ftrace_stat("bytes");
	entries = ftrace_stat("entries");
	if (entries < FEW_SWITCHES)
		return failed("%ld records of %d", entries, FEW_SWITCHES);
	row->figure = (double)bytes / entries;
	return 0;
}

/* A record with its header, without the space left over at the end of a page. */
int measure_bytes(struct row *row)
{
	int trouble = row->recorder->start(row) ?: weigh_slices(row);

	row->recorder->stop();
	return trouble;
}

static int weigh_batches(struct row *row)
{
	struct round round;
	long bytes;

	row->recorder->drain();
	bytes = -ftrace_stat("bytes");
	if (switch_load(row, &round) || flush_log())
		return FAILED;
	bytes += ftrace_stat("bytes");
	if (row->recorder->drain() < round.records_due)
		return failed("the log missed some of %ld switches", round.records_due);
	row->figure = (double)bytes / round.operations;
	return 0;
}

/* With each switch's share of its batch's header and descriptions. */
int measure_log_bytes(struct row *row)
{
	int trouble = row->recorder->start(row) ?: weigh_batches(row);

	row->recorder->stop();
	return trouble;
}

void run_row(struct row *row)
{
	row_remark[0] = '\0';
	row->trouble = relay_start(row->tasks ?: 2) ?: row->measure(row);
	row->done = true;
	relay_stop();
}
