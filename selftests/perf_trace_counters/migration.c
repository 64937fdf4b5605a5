// SPDX-License-Identifier: GPL-2.0
/* A region's counts follow its thread from CPU to CPU. */
#include <sys/syscall.h>

#include "lib/each_read.h"

struct tour {
	unsigned long loops;
	__s64 instructions;
	__s64 thread_ns;
};

static struct tour *tour;

/* Not the thread's CPU clock, which after a migration runs from the wake-up, before the switch. */
static int open_task_clock(void)
{
	struct perf_event_attr attr = counter_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK, 0);

	return perf_open(&attr, 0, -1);
}

static void run_tour(unsigned long cpus_to_visit)
{
	struct step steps[MAX_CPUS + 2];
	__u64 cpus = counting_cpus(), masks[MAX_CPUS];
	int cpu, count = 0, clock = open_task_clock();

	steps[count++] = write_step(marker_fd(), "B|tour", tour->loops);
	for_each_cpu(cpu, cpus) {
		masks[cpu] = CPU_BIT(cpu);
		steps[count++] = (struct step) {
			{ 0, sizeof(*masks), (unsigned long)&masks[cpu] },
			tour->loops, __NR_sched_setaffinity
		};
	}
	tour->instructions = (cpus_to_visit + 1) * step_instructions(tour->loops);
	steps[count++] = write_step(marker_fd(), "E", 1);
	tour->thread_ns = -read_counter(clock);
	run_steps(steps, count);
	tour->thread_ns += read_counter(clock);
}

/* A rival stays on the first CPU, so neither the clock nor any CPU's total would do. */
TEST_F(reads, region_that_migrates)
{
	struct instance *instance = start_tracing("instructions:u", SLICES | MARKERS);
	__u64 cpus = counting_cpus();
	struct trace *trace;
	pid_t rival, task;
	struct sum sum;

	if (cpus == CPU_BIT(home_cpu()))
		SKIP(return, "only one CPU counts");
	tour = shared_memory(sizeof(*tour));
	tour->loops = loops_for(30 * MSEC);
	rival = spawn_spinner();
	task = spawn(run_tour, __builtin_popcountll(cpus));
	join(task);
	stop_task(rival);

	trace = take_records(instance);
	sum = marked_sum(trace, task);
	EXPECT_TRUE(trace_is_whole(trace));
	EXPECT_EQ(cpus, sum.cpus);
	EXPECT_EQ(CCTR_BIT | 1, sum.always);
	EXPECT_TRUE(instructions_match(sum.column[0], tour->instructions));
	EXPECT_TRUE(within_percent(sum.ns, tour->thread_ns, 5));
	if (emulated())
		EXPECT_TRUE(within_percent(sum.column[CCTR], tour->thread_ns, 5));
}

int main(int argc, char **argv)
{
	suite_begin(NEEDS_USUAL);
	return test_harness_run(argc, argv);
}
