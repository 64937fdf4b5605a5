// SPDX-License-Identifier: GPL-2.0
/* Other users of the PMU: neither side gets a wrong count, and nothing leaks. */
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "lib/each_read.h"

static bool counts_loop(struct instance *instance, int column)
{
	struct trace *trace;

	if (!slices_are_sound(take_records(instance)))
		return false;
	flushed_loop(30000);
	trace = take_records(instance);
	return slices_are_sound(trace) && shows_loop(flushed_sum(trace, getpid()), column, 30000);
}

static bool is_counting(int counter)
{
	__s64 before = read_counter(counter);

	spin(1000);
	return read_counter(counter) > before;
}

static bool is_undisturbed(const struct hog *hog)
{
	int i;

	for (i = 0; i < hog->count; i++)
		if (!is_counting(hog->fds[i]))
			return false;
	return true;
}

static struct step ioctl_step(int fd, unsigned long request, unsigned long loops)
{
	return (struct step) { { fd, request }, loops, __NR_ioctl };
}

TEST(claimed_by_the_first_user_and_given_back_by_the_last)
{
	struct instance *first = new_instance(), *second = new_instance();
	int idle = free_counters(), claimed = 3 * __builtin_popcountll(counting_cpus());
	enum kind kind;

	if (max_columns() < 2)
		SKIP(return, "needs 2 free event counters");
	set_list("r8,r8:u");
	EXPECT_EQ(idle, free_counters());
	for (kind = 0; kind < NR_KINDS; kind++) {
		enable(first, 1 << kind);
		EXPECT_EQ(idle - claimed, free_counters());
		enable(second, SLICES);
		disable(first, 1 << kind);
		EXPECT_EQ(idle - claimed, free_counters());
		disable(second, SLICES);
		EXPECT_EQ(idle, free_counters());
	}
	enable(first, SLICES | MARKERS | CFGS);
	ASSERT_EQ(0, rmdir(first->directory));
	EXPECT_EQ(idle, free_counters());
}

TEST(perf_alone_turns_it_on)
{
	struct perf_event_attr attr = tracepoint_attr(SLICE);
	int idle = free_counters(), only_counts;
	struct perf_reader perf;

	take_home_cpu();
	set_list("instructions:u");
	only_counts = perf_open(&attr, -1, home_cpu());
	EXPECT_STREQ("counting", state_of(home_cpu(), 0));
	switch_tasks(10);
	/* The log has one record for them all. */
	if (!has_events())
		flush();
	EXPECT_GE(read_counter(only_counts), has_events() ? 10 : 1);
	close(only_counts);
	EXPECT_TRUE(tracer_is_off());
	EXPECT_EQ(idle, free_counters());

	perf = open_perf_reader(SLICE, home_cpu());
	flushed_loop(30000);
	EXPECT_TRUE(shows_loop(flushed_sum(perf_records(&perf), getpid()), 0, 30000));
}

/* As the NMI watchdog does. Only PMUv3's driver can then count cycles elsewhere. */
TEST_F(reads, cycle_counter_is_taken)
{
	int watchdog = open_cycles(home_cpu(), PINNED), idle = free_counters();
	struct instance *instance = new_instance();
	struct sum sum;
	int error;

	if (max_columns() < 2)
		SKIP(return, "needs 2 free event counters");
	set_list("instructions:u");
	error = try_enable(instance, SLICE);
	if (error && !is_pmuv3(pmu_of(home_cpu()))) {
		ASSERT_EQ(ENOSPC, error);
		set_list("default");
		enable(instance, SLICES);
		EXPECT_STREQ("no-free-counter", state_of(home_cpu(), CCTR));
		EXPECT_STREQ("counting", state_of(home_cpu(), 0));
	} else {
		__s64 cycles = -read_counter(watchdog);

		ASSERT_EQ(0, error);
		/* Long beside the flushes round it, which only the watchdog counts whole. */
		flushed_loop(20000000);
		cycles += read_counter(watchdog);
		sum = flushed_sum(take_records(instance), getpid());
		EXPECT_TRUE(shows_loop(sum, 0, 20000000));
		EXPECT_TRUE(within_percent(sum.column[CCTR], cycles, 5));
	}
	EXPECT_TRUE(is_counting(watchdog));
	disable(instance, SLICES);
	EXPECT_EQ(idle, free_counters());
}

/* On the last CPU, so that the others have claims to give back. */
TEST(no_room_for_a_listed_event)
{
	int cpu = last_cpu(counting_cpus());
	struct instance *instance = new_instance();
	struct hog hog = fill_pmu_but_cycles(cpu, 1);
	int idle = free_counters();
	char *log = error_log();

	set_list("r8,r8:u");
	EXPECT_EQ(ENOSPC, try_enable(instance, SLICE));
	EXPECT_TRUE(!!error_since(log));
	EXPECT_STREQ("0", read_line(instance_file(instance, "events/enable")));
	EXPECT_STREQ("r8,r8:u", current_list());
	EXPECT_TRUE(tracer_is_off());
	EXPECT_EQ(idle, free_counters());
	EXPECT_TRUE(is_undisturbed(&hog));

	set_list("r8:u");
	enable(instance, SLICES);
	EXPECT_TRUE(cpus_count(instance, CPU_BIT(cpu), CCTR_BIT | 1));
	EXPECT_TRUE(is_undisturbed(&hog));
}

TEST(no_room_for_cycles)
{
	struct perf_event_attr attr = tracepoint_attr(SLICE);
	struct instance *instance = new_instance();
	char *log = error_log();
	int idle;

	open_cycles(home_cpu(), PINNED);
	fill_pmu(home_cpu(), 1);
	idle = free_counters();
	set_list("r8");
	EXPECT_EQ(ENOSPC, try_enable(instance, SLICE));
	EXPECT_TRUE(!!error_since(log));
	EXPECT_EQ(-ENOSPC, try_perf_open(&attr, -1, home_cpu()));
	EXPECT_TRUE(tracer_is_off());
	EXPECT_EQ(idle, free_counters());
}

TEST(default_takes_what_there_is)
{
	struct instance *instance = new_instance();
	struct hog hog = fill_pmu(home_cpu(), 0);
	bool has_cycles = has_room_for_cycles(home_cpu());
	char *log = error_log();

	set_list("default");
	enable(instance, SLICES);
	EXPECT_TRUE(!!error_since(log));
	EXPECT_STREQ("no-free-counter", state_of(home_cpu(), 0));
	EXPECT_TRUE(cpus_count(instance, CPU_BIT(home_cpu()), has_cycles ? CCTR_BIT : 0));
	EXPECT_TRUE(is_undisturbed(&hog));
}

TEST(every_event_of_the_kernel_on_a_full_pmu)
{
	struct instance *instance = new_instance();
	struct hog hog;

	take_home_cpu();
	open_cycles(home_cpu(), PINNED);
	hog = fill_pmu(home_cpu(), 0);
	set_list("default");
	/* What the other events would write is of no interest, and slow. */
	instance_write(instance, "tracing_on", "0");
	EXPECT_EQ(0, try_write(instance_file(instance, "events/enable"), "1"));
	instance_write(instance, "events/enable", "0");
	instance_write(instance, "tracing_on", "1");

	enable(instance, SLICES);
	EXPECT_STREQ("no-free-counter", state_of(home_cpu(), CCTR));
	switch_tasks(4);
	flush();
	EXPECT_EQ(0, count_records(take_records(instance), SLICE, home_cpu()));
	EXPECT_TRUE(is_undisturbed(&hog));
}

/* perf seats pinned counters by age, so an older one that wakes up moves ours along. */
TEST_F(reads, our_counters_are_moved)
{
	int older = open_event(home_cpu(), CPU_CYCLES, PINNED | DISABLED);
	int oldest = open_event(home_cpu(), INST_RETIRED, PINNED | DISABLED | KERNEL_ONLY);
	struct instance *instance;
	struct step steps[] = {
		write_step(flush_fd(), "1", 10000),
		ioctl_step(oldest, PERF_EVENT_IOC_ENABLE, 10000),
		write_step(flush_fd(), "1", 10000),
		ioctl_step(older, PERF_EVENT_IOC_ENABLE, 10000),
		write_step(flush_fd(), "1", 10000),
		ioctl_step(oldest, PERF_EVENT_IOC_DISABLE, 10000),
		ioctl_step(older, PERF_EVENT_IOC_DISABLE, 10000),
		ioctl_step(oldest, PERF_EVENT_IOC_ENABLE, 10000),
		write_step(flush_fd(), "1", 1),
	};
	__s64 expected = (ARRAY_SIZE(steps) - 1) * step_instructions(10000);
	struct trace *trace;
	struct sum sum;

	if (max_columns() < 4)
		SKIP(return, "needs 4 free event counters");
	instance = start_tracing("r8:u,r8:u", SLICES);
	run_steps(steps, ARRAY_SIZE(steps));
	trace = take_records(instance);
	sum = flushed_sum(trace, getpid());
	EXPECT_TRUE(trace_is_whole(trace));
	EXPECT_EQ(CCTR_BIT | 3, sum.always);
	EXPECT_TRUE(instructions_match(sum.column[0], expected));
	EXPECT_TRUE(instructions_match(sum.column[1], expected));
}

/* Older counters wake up and leave room for only one of our two. */
TEST_F(reads, a_counter_is_lost)
{
	struct hog hog = { .count = free_event_counters(home_cpu()) - 1 };
	int i, kept, idle = free_counters();
	struct instance *instance;
	struct trace *trace;

	if (max_columns() < 2)
		SKIP(return, "needs 2 free event counters");
	for (i = 0; i < hog.count; i++)
		hog.fds[i] = open_event(home_cpu(), INST_RETIRED, PINNED | DISABLED);
	instance = start_tracing("r8:u,r8:u", SLICES | CFGS);
	for (i = 0; i < hog.count; i++)
		enable_counter(hog.fds[i]);
	switch_tasks(4);

	kept = !strcmp(state_of(home_cpu(), 0), "lost");
	EXPECT_STREQ("lost", state_of(home_cpu(), !kept));
	EXPECT_STREQ("counting", state_of(home_cpu(), kept));
	trace = take_records(instance);
	EXPECT_TRUE(trace_is_whole(trace));
	EXPECT_EQ(CCTR_BIT | column_bit(kept), last_record(trace, SLICE, home_cpu())->counted);
	EXPECT_EQ(CCTR_BIT | column_bit(kept), last_record(trace, CFG, home_cpu())->counted);
	EXPECT_TRUE(counts_loop(instance, kept));
	EXPECT_TRUE(is_undisturbed(&hog));

	disable(instance, SLICES | CFGS);
	release_hog(&hog);
	EXPECT_EQ(idle, free_counters());
}

TEST_F(reads, others_multiplex_beside_us)
{
	struct perf_event_attr attr = counter_attr(PERF_TYPE_RAW, INST_RETIRED, 0);
	int i, fds[2 * MAX_COUNTERS], count = 2 * free_event_counters(home_cpu());
	struct instance *instance;
	struct { __u64 value, enabled, running; } share;
	unsigned long loops = loops_for(40 * MSEC);
	struct trace *trace;
	pid_t task;

	if (max_columns() < 3)
		SKIP(return, "needs 3 free event counters");
	instance = start_tracing("r8:u,r8:u", SLICES);
	attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	for (i = 0; i < count; i++)
		fds[i] = perf_open(&attr, -1, home_cpu());
	/* These also make perf reseat its counters at each switch. */
	attr.inherit = 1;
	perf_open(&attr, 0, home_cpu());
	task = spawn(flushed_loop, loops);
	for (i = 0; i < 10; i++)
		nap(3 * MSEC);
	join(task);

	trace = take_records(instance);
	EXPECT_TRUE(trace_is_whole(trace));
	EXPECT_TRUE(shows_loop(flushed_sum(trace, task), 0, loops));
	EXPECT_TRUE(shows_loop(flushed_sum(trace, task), 1, loops));
	ASSERT_EQ(sizeof(share), (size_t)read(fds[0], &share, sizeof(share)));
	EXPECT_GT(share.running, 0U);
	EXPECT_LT(share.running, share.enabled);
}

int main(int argc, char **argv)
{
	suite_begin(NEEDS_USUAL);
	return test_harness_run(argc, argv);
}
