// SPDX-License-Identifier: GPL-2.0
/* Each task is charged what it ran, whoever is listening. */
#include "lib/each_read.h"
#include "lib/event_reads.h"

#define NR_RIVALS 3

/* Tasks that run loops of different lengths on one CPU, and so preempt each other. */
struct rivals {
	pid_t task[NR_RIVALS];
	unsigned long loops[NR_RIVALS];
};

/* They wait for this, so that a test can first name them in a filter. */
static int start_line[2];

static void run_rival(unsigned long loops)
{
	char go;

	if (read(start_line[0], &go, 1) != 1)
		die("a rival was never started");
	flushed_loop(loops);
}

static struct rivals line_up(void)
{
	struct rivals rivals;
	int i;

	if (pipe(start_line))
		die("cannot make a pipe");
	for (i = 0; i < NR_RIVALS; i++) {
		rivals.loops[i] = loops_for((14 + 3 * i) * MSEC);
		rivals.task[i] = spawn(run_rival, rivals.loops[i]);
	}
	return rivals;
}

static void race(const struct rivals *rivals)
{
	int i;

	put(start_line[1], text("%*s", NR_RIVALS, ""));
	for (i = 0; i < NR_RIVALS; i++)
		join(rivals->task[i]);
}

static bool is_charged(const struct trace *trace, const struct rivals *rivals, int i)
{
	struct sum sum = flushed_sum(trace, rivals->task[i]);

	if (!sum.switches)
		note("rival %d was never preempted", i);
	return sum.switches && shows_loop(sum, 0, rivals->loops[i]);
}

static bool all_are_charged(const struct trace *trace, const struct rivals *rivals)
{
	int i;

	for (i = 0; i < NR_RIVALS; i++)
		if (!is_charged(trace, rivals, i))
			return false;
	return trace_is_whole(trace);
}

TEST_F(reads, preempted_loops)
{
	struct instance *instance = start_tracing("instructions:u", SLICES);
	struct rivals rivals = line_up();

	race(&rivals);
	EXPECT_TRUE(all_are_charged(take_records(instance), &rivals));
}

TEST_F(reads, every_column)
{
	int column, columns = max_columns();
	struct instance *instance;
	struct sum sum;

	instance = start_tracing(repeated("instructions:u", columns), SLICES);
	flushed_loop(12345);
	sum = flushed_sum(take_records(instance), getpid());
	for (column = 0; column < columns; column++)
		EXPECT_TRUE(shows_loop(sum, column, 12345));
}

TEST_F(reads, user_and_kernel_make_the_whole)
{
	struct instance *instance;
	struct sum sum;

	if (max_columns() < 3)
		SKIP(return, "needs 3 free event counters");
	instance = start_tracing("r8:u,r8:k,r8", SLICES);
	flushed_loop(1000000);
	sum = flushed_sum(take_records(instance), getpid());
	EXPECT_TRUE(shows_loop(sum, 0, 1000000));
	EXPECT_GT(sum.column[1], 0);
	EXPECT_LT(sum.column[1], sum.column[0]);
	/* The three are read one after another, in the kernel. */
	EXPECT_LT(llabs(sum.column[0] + sum.column[1] - sum.column[2]), exact() ? 200 : 20000);
}

/* What a counter of perf's read just before and just after a flush. */
struct bracket {
	__s64 before, after;
};

static void flush_in_bracket(int counter, struct bracket *bracket)
{
	struct step steps[] = {
		read_step(counter, &bracket->before, 1),
		write_step(flush_fd(), "1", 1),
		read_step(counter, &bracket->after, 1),
	};

	run_steps(steps, ARRAY_SIZE(steps));
}

/* Returns the sum of @column over all slices between two bracketed flushes. */
static __s64 race_beside(int counter, const char *list, int column,
			 struct bracket *start, struct bracket *end)
{
	struct instance *instance = start_tracing(list, SLICES);
	struct rivals rivals = line_up();
	struct trace *trace;

	flush_in_bracket(counter, start);
	race(&rivals);
	flush_in_bracket(counter, end);
	trace = between_flushes(take_records(instance), getpid());
	return sum_slices(trace, ANY, home_cpu()).column[column];
}

TEST_F(reads, user_instructions_add_up_to_perf)
{
	struct bracket start, end;
	__s64 sum;
	int counter;

	if (max_columns() < 2)
		SKIP(return, "needs 2 free event counters");
	counter = open_event(home_cpu(), INST_RETIRED, PINNED | USER_ONLY);
	sum = race_beside(counter, "instructions:u", 0, &start, &end);
	EXPECT_TRUE(instructions_match(sum, end.before - start.before));
}

TEST_F(reads, all_instructions_add_up_to_perf)
{
	struct bracket start, end;
	__s64 sum;
	int counter;

	if (max_columns() < 2)
		SKIP(return, "needs 2 free event counters");
	counter = open_event(home_cpu(), INST_RETIRED, PINNED);
	sum = race_beside(counter, "instructions", 0, &start, &end);
	EXPECT_GE(sum, end.before - start.after);
	EXPECT_LE(sum, end.after - start.before);
}

TEST_F(reads, cycles_add_up_to_perf)
{
	struct bracket start, end;
	__s64 sum, margin;
	int counter;

	if (max_columns() < 2)
		SKIP(return, "needs 2 free event counters");
	counter = open_event(home_cpu(), CPU_CYCLES, PINNED);
	sum = race_beside(counter, "instructions", CCTR, &start, &end);
	/* On some cores only one kind of counter runs on during WFI. */
	margin = emulated() ? 0 : sum / 50;
	EXPECT_GE(sum, end.before - start.after - margin);
	EXPECT_LE(sum, end.after - start.before + margin);
}

/* A flush waits for every CPU to wake, so the clock is read on both sides of each. */
TEST_F(reads, lengths_add_up_to_the_clock)
{
	struct instance *instance = start_tracing("instructions", SLICES);
	__s64 outer = -now(), inner, ns;
	int i;

	flush();
	inner = -now();
	for (i = 0; i < 10; i++)
		nap(10 * MSEC);
	inner += now();
	flush();
	outer += now();
	ns = sum_slices(between_flushes(take_records(instance), getpid()), ANY, home_cpu()).ns;
	/* NTP may steer the clock by 0.05%. */
	EXPECT_GE(ns, inner - inner / 1000);
	EXPECT_LE(ns, outer + outer / 1000);
}

TEST_F(reads, two_instances_and_perf)
{
	struct instance *first = start_tracing("instructions:u", SLICES), *second = new_instance();
	struct perf_reader perf = open_perf_reader(SLICE, home_cpu());
	struct rivals rivals = line_up();
	struct trace *traces[3];
	size_t i;

	enable(second, SLICES);
	race(&rivals);
	traces[0] = take_records(first);
	traces[1] = take_records(second);
	traces[2] = perf_records(&perf);
	for (i = 0; i < ARRAY_SIZE(traces); i++) {
		EXPECT_TRUE(all_are_charged(traces[i], &rivals));
		/* All got the same reading, and not one each. */
		EXPECT_EQ(flushed_sum(traces[0], rivals.task[0]).column[CCTR],
			  flushed_sum(traces[i], rivals.task[0]).column[CCTR]);
	}
}

TEST_F(event_reads, set_event_pid)
{
	struct instance *instance = new_instance();
	struct rivals rivals = line_up();
	pid_t chosen = rivals.task[1];
	const struct record *slice;
	struct trace *trace;
	int arrivals = 0;

	SKIP_WITHOUT_EVENTS(return);
	set_list("instructions:u");
	instance_write(instance, "set_event_pid", text("%d", chosen));
	enable(instance, SLICES);
	race(&rivals);
	trace = take_records(instance);
	EXPECT_TRUE(is_charged(trace, &rivals, 1));
	for_each_of_kind(slice, trace, SLICE) {
		ASSERT_TRUE(slice->old_pid == chosen || slice->new_pid == chosen);
		arrivals += slice->old_pid != chosen;
	}
	EXPECT_GE(arrivals, flushed_sum(trace, chosen).switches);
}

TEST_F(event_reads, filter)
{
	struct instance *instance = new_instance();
	struct rivals rivals = line_up();
	struct trace *trace;

	SKIP_WITHOUT_EVENTS(return);
	set_list("instructions:u");
	instance_write(instance, event_file(SLICE, "filter"),
		       text("old_pid == %d", rivals.task[1]));
	enable(instance, SLICES);
	race(&rivals);
	trace = take_records(instance);
	EXPECT_TRUE(is_charged(trace, &rivals, 1));
	EXPECT_EQ(trace->count, sum_slices(trace, rivals.task[1], ANY).slices);
}

/* A slice that ends while tracing is off is dropped, not added to the next. */
TEST_F(event_reads, tracing_on_toggles)
{
	struct instance *instance = start_tracing("instructions:u", SLICES);
	int tracing_on = open_file(instance_file(instance, "tracing_on"), O_WRONLY);
	struct step steps[] = {
		write_step(flush_fd(), "1", 10000),
		write_step(flush_fd(), "1", 1),
		write_step(tracing_on, "0", 500000),
		write_step(flush_fd(), "1", 20000),
		write_step(tracing_on, "1", 30000),
		write_step(flush_fd(), "1", 1),
	};

	SKIP_WITHOUT_EVENTS(return);
	run_steps(steps, ARRAY_SIZE(steps));
	EXPECT_TRUE(instructions_match(flushed_sum(take_records(instance), getpid()).column[0],
				       step_instructions(10000) + step_instructions(20000) +
				       step_instructions(30000)));
}

static int open_enable_file(const struct instance *instance)
{
	return open_file(instance_file(instance, event_file(carrier(SLICE), "enable")), O_WRONLY);
}

/* The second round would show what the first one left behind. */
TEST_F(reads, first_record_after_enabling)
{
	struct instance *instance = new_instance();
	int fd = open_enable_file(instance);
	unsigned long loops;

	set_list("instructions:u");
	for (loops = 50000; loops <= 100000; loops += 50000) {
		struct step steps[] = {
			idle_step(500000),
			write_step(fd, "1", loops),
			write_step(flush_fd(), "1", 1),
			write_step(fd, "0", 1),
		};
		struct trace *trace;
		int i;

		run_steps(steps, ARRAY_SIZE(steps));
		trace = take_records(instance);
		EXPECT_TRUE(trace_is_whole(trace));
		for (i = 0; i < trace->count; i++)
			if (is_checkpoint(&trace->records[i]) &&
			    trace->records[i].old_pid == getpid())
				trace->count = i + 1;
		EXPECT_TRUE(shows_loop(sum_slices(trace, getpid(), ANY), 0, loops));
	}
}

TEST_F(reads, another_user_comes_and_goes)
{
	struct instance *instance = start_tracing("instructions:u", SLICES);
	int fd = open_enable_file(new_instance());
	struct step steps[] = {
		write_step(flush_fd(), "1", 10000),
		write_step(fd, "1", 10000),
		write_step(fd, "0", 10000),
		write_step(flush_fd(), "1", 1),
	};

	run_steps(steps, ARRAY_SIZE(steps));
	EXPECT_TRUE(instructions_match(flushed_sum(take_records(instance), getpid()).column[0],
				       3 * step_instructions(10000)));
}

int main(int argc, char **argv)
{
	suite_begin(NEEDS_USUAL);
	return test_harness_run(argc, argv);
}
