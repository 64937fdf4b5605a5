// SPDX-License-Identifier: GPL-2.0
/* Counts that outgrow a record's fields, or the hardware's counters. */
#include "lib/each_read.h"
#include "lib/event_reads.h"

#define TWO_TO_THE_32 0x100000000LL
#define MAX_RECORDS_FOR_A_SLICE 1024
#define SOFT_WATCHDOG "/proc/sys/kernel/soft_watchdog"

static void change_if_present(const char *path, const char *value)
{
	if (exists(path))
		change(path, value);
}

/* Keeps the kernel from interrupting a real-time task, as far as it can be told to. */
static void quiesce_kernel(void)
{
	change("/proc/sys/kernel/sched_rt_runtime_us", "-1");
	change_if_present(text(DEBUGFS "/sched/fair_server/cpu%d/runtime", home_cpu()), "0");
	/* It preempts any task every 4 s, which is less than 2^32 cycles of a slow clock. */
	if (exists(SOFT_WATCHDOG) && read_number(SOFT_WATCHDOG))
		change(SOFT_WATCHDOG, "0");
	/*
	 * Without debugfs the server stays, but it only runs when some task is
	 * waiting. Restoring this interval does not cut short the one that has
	 * begun, so a real machine gets no more than a slice needs.
	 */
	change_if_present("/proc/sys/vm/stat_interval", emulated() ? "100000" : "10");
	nap(2 * SECOND);
}

/* By the fastest of several samples, since a disturbed one gives too few loops. */
static unsigned long loops_for_cycles(__s64 cycles)
{
	int counter = open_event(home_cpu(), CPU_CYCLES, PINNED), i;
	__s64 sample = 1000000, least = 0;

	for (i = 0; i < 5; i++) {
		__s64 taken = -read_counter(counter);

		spin(sample);
		taken += read_counter(counter);
		if (!least || taken < least)
			least = taken;
	}
	close(counter);
	return cycles * sample / least;
}

/* Runs @loops twice, and returns the records of that one slice; NULL if it is always cut. */
static struct trace *long_slice(struct instance *instance, unsigned long loops, __s64 *ns)
{
	struct trace *part;
	int tries;

	for (tries = 0; tries < 5; tries++) {
		struct step steps[] = {
			write_step(flush_fd(), "1", loops),
			idle_step(loops),
			write_step(flush_fd(), "1", 1),
		};

		quiesce_kernel();
		take_records(instance);
		*ns = -now();
		run_steps(steps, ARRAY_SIZE(steps));
		*ns += now();
		part = between_flushes(take_records(instance), getpid());
		if (!sum_slices(part, getpid(), ANY).switches)
			return part;
	}
	return NULL;
}

static bool is_spread_evenly(const struct trace *part, struct sum sum)
{
	const struct record *slice;
	int column;

	for_each_of_kind(slice, part, SLICE) {
		if (slice->cpu != home_cpu())
			continue;
		for (column = 0; column < NR_COLUMNS; column++)
			if (llabs(slice->column[column] - sum.column[column] / sum.slices) >
			    sum.slices)
				return false;
	}
	return true;
}

TEST_F_TIMEOUT(reads, slice_of_over_32_bits, 120)
{
	struct instance *instance;
	__s64 instructions, ns;
	unsigned long loops;
	struct trace *part;
	struct sum sum;

	give_way_to_real_time();
	/* Two of these make 2^32 cycles and a sixth. */
	loops = loops_for_cycles(TWO_TO_THE_32 * 7 / 12);
	instructions = 2 * step_instructions(loops);
	instance = start_tracing("instructions:u", SLICES);
	part = long_slice(instance, loops, &ns);
	if (!part)
		SKIP(return, "another task preempted the long slice every time");
	sum = sum_slices(part, getpid(), ANY);
	EXPECT_TRUE(slices_are_sound(part));
	EXPECT_TRUE(within_percent(sum.ns, ns, 1));
	EXPECT_TRUE(is_spread_evenly(part, sum));
	/* With no interrupt a wrap may go unseen. A count is then right, or not claimed. */
	if (has_overflow_interrupt(home_cpu()))
		EXPECT_EQ(CCTR_BIT | 1, sum.always);
	if (sum.ever & 1)
		EXPECT_TRUE(instructions_match(sum.column[0], instructions));
	if (sum.ever & CCTR_BIT) {
		EXPECT_GT(sum.column[CCTR], TWO_TO_THE_32);
		if (emulated())
			EXPECT_TRUE(within_percent(sum.column[CCTR], ns, 1));
	}
	EXPECT_TRUE(cpus_count(instance, CPU_BIT(home_cpu()), CCTR_BIT | 1));
}

/* QEMU's cycles run on in idle, where they cost its host nothing. */
static void pass_time(__s64 ns)
{
	if (emulated())
		nap(ns);
	else
		spin(loops_for(ns));
}

TEST_F_TIMEOUT(reads, short_slices_across_the_wrap, 120)
{
	struct instance *instance;
	__s64 start, elapsed;
	struct trace *trace;
	struct sum sum;

	give_way_to_real_time();
	instance = start_tracing("r11", SLICES);
	start = now();
	flush();
	while ((elapsed = now() - start) < 10 * SECOND) {
		pass_time(100 * MSEC);
		flush();
	}
	trace = take_records(instance);
	EXPECT_TRUE(trace_is_whole(trace));
	sum = sum_slices(between_flushes(trace, getpid()), ANY, home_cpu());
	EXPECT_EQ(CCTR_BIT | 1, sum.always);
	EXPECT_TRUE(within_percent(sum.column[0], sum.column[CCTR], 1));
	if (emulated())
		EXPECT_TRUE(within_percent(sum.column[CCTR], elapsed, 1));
}

TEST_F(reads, another_user_samples)
{
	struct perf_event_attr attr = counter_attr(PERF_TYPE_RAW, CPU_CYCLES, PINNED);
	struct instance *instance;
	unsigned long loops = loops_for(MSEC / 50);
	struct step steps[500];
	struct trace *trace;
	size_t i;

	if (!has_overflow_interrupt(home_cpu()))
		SKIP(return, "the PMU has no overflow interrupt");
	if (max_columns() < 2)
		SKIP(return, "needs 2 free event counters");
	instance = start_tracing("instructions:u", SLICES);
	/* Or else perf lowers the sample rate for good, if it finds the interrupt slow. */
	change("/proc/sys/kernel/perf_cpu_time_max_percent", "0");
	attr.sample_period = 800000;
	perf_open(&attr, -1, home_cpu());
	for (i = 0; i < ARRAY_SIZE(steps); i++)
		steps[i] = write_step(flush_fd(), "1", loops);
	run_steps(steps, ARRAY_SIZE(steps));
	trace = take_records(instance);
	EXPECT_TRUE(trace_is_whole(trace));
	EXPECT_TRUE(instructions_match(flushed_sum(trace, getpid()).column[0],
				       (ARRAY_SIZE(steps) - 1) * step_instructions(loops)));
}

/* perf has a 32-bit counter interrupt each time that it has counted this many. */
#define OVERFLOW_PERIOD 0x7fffffffLL

/*
 * With cycles in every column, a marker's totals tell when each will overflow,
 * but for a head start: a counter runs from the moment that it is claimed, and
 * its total from when all are. Flushes without a break through those overflows.
 */
static void flush_through_overflows(const struct record *marker, __s64 *totals, __s64 head_start)
{
	__s64 first = OVERFLOW_PERIOD, last = 0, margin = MSEC / 4;
	int column;

	for (column = 0; column < NR_COLUMNS; column++) {
		__s64 left;

		totals[column] += (__u32)(marker->column[column] - totals[column]);
		left = OVERFLOW_PERIOD - totals[column] % OVERFLOW_PERIOD;
		first = left < first ? left : first;
		last = left > last ? left : last;
	}
	if (last - first > SECOND)
		die("the totals are %lld cycles out of step", last - first);
	sleep_until(marker->time + first - head_start - random() % margin);
	while (now() < marker->time + last + margin)
		flush();
}

/* Columns are read some nanoseconds apart, unless an interrupt comes between two. */
static int count_interrupted_reads(const struct trace *trace)
{
	const struct record *slice;
	int count = 0;

	for_each_of_kind(slice, trace, SLICE)
		count += slice->column[NR_CTRS - 1] - slice->column[0] > 2000;
	return count;
}

static bool pmu_interrupt_is_nmi(void)
{
	return strstr(read_file("/proc/cmdline"), "irqchip.gicv3_pseudo_nmi=1");
}

TEST_F_TIMEOUT(reads, own_overflow_as_nmi_during_the_read, 100000)
{
	int round, met = 0, wanted = variant->direct && carrier(SLICE) != LOG ? 100 : 20;
	__s64 totals[NR_COLUMNS] = {}, head_start;
	struct instance *instance;

	if (!exact() || !pmu_interrupt_is_nmi())
		SKIP(return, "needs pseudo-NMIs, and the exact timing of one emulated CPU");
	if (max_columns() < NR_CTRS)
		SKIP(return, "needs 6 free event counters");
	quiesce_kernel();
	instance = new_instance();
	set_list(repeated("r11", NR_CTRS));
	head_start = -now();
	enable(instance, SLICES);
	head_start += now();
	enable(instance, MARKERS);
	for (round = 0; round < 5000 && met < wanted; round++) {
		struct trace *trace;

		mark("totals");
		trace = take_records(instance);
		ASSERT_TRUE(trace_is_whole(trace));
		ASSERT_EQ(CCTR_BIT | 0x3f, sum_slices(trace, ANY, ANY).always);
		met += count_interrupted_reads(trace);
		flush_through_overflows(last_record(trace, MARKER, ANY), totals, head_start);
	}
	TH_LOG("%d reads were interrupted, in %d rounds of overflows", met, round);
	EXPECT_GE(met, wanted);
}

/* Returns one of @cpus that made no switch, or -1. */
static int undisturbed_cpu(const struct trace *trace, __u64 cpus)
{
	int cpu;

	for_each_cpu(cpu, cpus)
		if (!sum_slices(trace, ANY, cpu).switches)
			return cpu;
	return -1;
}

/* A CPU with nothing to do for over 1,024 records' worth of nanoseconds. */
TEST_F_TIMEOUT(event_reads, slice_too_long_to_spread, 100000)
{
	__u64 others = counting_cpus() & ~CPU_BIT(home_cpu());
	struct instance *instance;
	struct trace *trace;
	int cpu, tries = 5;
	struct sum sum;

	SKIP_WITHOUT_EVENTS(return);
	if (!emulated() || !others)
		SKIP(return, "needs a second CPU that can idle for hours, as an emulated one can");
	quiesce_kernel();
	change("/sys/devices/virtual/workqueue/cpumask", text("%llx", CPU_BIT(home_cpu())));
	instance = start_tracing("instructions:u", SLICES);
	nap(100 * SECOND);

	/* Leftover work may still cut a slice in two, and periodic work keeps to its CPU. */
	do {
		flush();
		take_records(instance);
		nap((MAX_RECORDS_FOR_A_SLICE + 50) * TWO_TO_THE_32);
		flush();
		trace = take_records(instance);
		cpu = undisturbed_cpu(trace, others);
	} while (cpu < 0 && --tries);
	ASSERT_GE(cpu, 0);
	sum = sum_slices(trace, ANY, cpu);
	EXPECT_TRUE(slices_are_sound(trace));
	EXPECT_GT(sum.slices, 0);
	EXPECT_LE(sum.slices, MAX_RECORDS_FOR_A_SLICE);
	EXPECT_FALSE(sum.always & CCTR_BIT);
	EXPECT_TRUE(cpus_count(instance, CPU_BIT(cpu), CCTR_BIT | 1));
}

int main(int argc, char **argv)
{
	suite_begin(NEEDS_USUAL);
	return test_harness_run(argc, argv);
}
