// SPDX-License-Identifier: GPL-2.0
/* In the log, a task is charged to each cgroup for its time there. */
#include "lib/harness.h"

/* What @task ran while it was in the cgroup at @directory. */
static struct sum sum_in(const struct trace *trace, pid_t task, const char *directory)
{
	const struct batch *batch;
	const struct entry *entry;
	struct sum sum = {};

	for_each_batch(batch, trace) {
		for (entry = batch->entries; entry < batch->entries + batch->count; entry++) {
			if (entry->task.pid != task ||
			    !strstr(entry->task.cgroup, strrchr(directory, '/')))
				continue;
			sum.column[0] += entry->column[0];
			sum.ns += entry->ns;
		}
	}
	return sum;
}

static char *cgroups[3];

static void tour_cgroups(unsigned long loops)
{
	struct step steps[ARRAY_SIZE(cgroups)];
	size_t i;

	for (i = 0; i < ARRAY_SIZE(steps); i++)
		steps[i] = write_step(open_file(text("%s/cgroup.procs", cgroups[i]), O_WRONLY),
				      "0", (i + 1) * loops);
	run_steps(steps, ARRAY_SIZE(steps));
}

static bool make_cgroups(void)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(cgroups); i++)
		cgroups[i] = new_cgroup(text("%zu", i));
	return cgroups[0];
}

TEST(task_that_moves_itself)
{
	struct instance *instance = start_log("switch");
	struct trace *trace;
	pid_t task;

	if (!make_cgroups())
		SKIP(return, "needs cgroup2 mounted");
	task = spawn(tour_cgroups, 100000);
	join(task);
	trace = take_records(instance);
	EXPECT_TRUE(instructions_match(sum_in(trace, task, cgroups[0]).column[0],
				       step_instructions(100000)));
	EXPECT_TRUE(instructions_match(sum_in(trace, task, cgroups[1]).column[0],
				       step_instructions(200000)));
}

/* It has no switch at which to be described again. */
TEST(task_moved_while_it_runs)
{
	__u64 others = counting_cpus() & ~CPU_BIT(home_cpu());
	struct instance *instance = start_log("switch");
	__s64 outer, inner, ns;
	pid_t task;

	if (!others)
		SKIP(return, "only one CPU counts");
	if (!make_cgroups())
		SKIP(return, "needs cgroup2 mounted");
	move_to(first_cpu(others));
	task = spawn_spinner();
	move_to(home_cpu());
	nap(20 * MSEC);
	outer = -now();
	join_cgroup(cgroups[0], task);
	inner = -now();
	nap(8 * MSEC);
	inner += now();
	join_cgroup(cgroups[1], task);
	outer += now();
	stop_task(task);
	ns = sum_in(take_records(instance), task, cgroups[0]).ns;
	/* The other CPU hears of each move a little later, and may run other tasks too. */
	EXPECT_GE(ns, inner / 2);
	EXPECT_LE(ns, outer + outer / 2);
}

static void join_and_spin(unsigned long loops)
{
	join_cgroup(cgroups[0], 0);
	spin(loops);
}

TEST(long_path_keeps_its_end)
{
	struct instance *instance = start_log("switch");
	const char *path = "", *last = NULL;
	const struct entry *entry;
	struct trace *trace;
	pid_t task;
	int depth;

	if (!make_cgroups())
		SKIP(return, "needs cgroup2 mounted");
	for (depth = 0; depth < 3; depth++) {
		path = text("%s/%0100d", path, depth);
		cgroups[0] = text("%s%s", cgroups[1], path);
		ASSERT_EQ(0, try_make_directory(cgroups[0]));
	}
	task = spawn(join_and_spin, 1000);
	join(task);
	trace = take_records(instance);
	for_each_entry(entry, trace)
		if (entry->task.pid == task && entry->column[0])
			last = entry->task.cgroup;
	ASSERT_TRUE(!!last);
	EXPECT_STREQ(text("...%s", path + strlen(path) - 252), last);
}

int main(int argc, char **argv)
{
	suite_begin(NEEDS_USUAL);
	return test_harness_run(argc, argv);
}
