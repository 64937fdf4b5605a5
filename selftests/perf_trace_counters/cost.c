// SPDX-License-Identifier: GPL-2.0
/* What runs in a switch, seen from outside: perf counts the kernel's instructions. */
#include <limits.h>

#include "lib/harness.h"

/* Three, or as many as leave a counter to measure with. */
static int nr_events(void)
{
	return max_columns() > 3 ? 3 : max_columns() - 1;
}

/* The cheapest of many pairs of switches is one that nothing interrupted. */
static __s64 switch_instructions(void)
{
	int i, counter = open_event(home_cpu(), INST_RETIRED, PINNED | KERNEL_ONLY);
	pid_t yielder = spawn_yielder();
	__s64 least = LLONG_MAX;

	for (i = 0; i < 100; i++) {
		__s64 cost = -read_counter(counter);

		sched_yield();
		cost += read_counter(counter);
		if (cost < least)
			least = cost;
	}
	stop_task(yielder);
	close(counter);
	return least;
}

/* This tells most when the events have not been on since boot, so it comes first. */
TEST(nothing_is_left_on_the_scheduler)
{
	struct instance *instance = new_instance();
	__s64 before, during, after;

	take_home_cpu();
	set_list(repeated("r8", nr_events()));
	before = switch_instructions();
	enable(instance, SLICES | MARKERS | CFGS | LOGS);
	during = switch_instructions();
	disable(instance, SLICES | MARKERS | CFGS | LOGS);
	after = switch_instructions();
	TH_LOG("two switches: %lld instructions before, %lld while on, %lld after",
	       before, during, after);
	EXPECT_GT(during, before + 200);
	/* Even a probe that returned at once would cost more than this. */
	EXPECT_LE(llabs(after - before), exact() ? 10 : before / 50);
}

static bool all_read_by(const char *method)
{
	static const int columns[] = { CCTR, 0, 1, 2 };
	int i;

	for (i = 0; i <= nr_events(); i++) {
		struct status status = status_of(home_cpu(), columns[i]);

		if (strcmp(status.read, method)) {
			note("%s has read=%s", column_name(columns[i]), status.read);
			return false;
		}
	}
	return true;
}

TEST(direct_read_is_in_use)
{
	struct instance *instance = new_instance();
	__s64 direct, through_perf;

	if (!choose_read(true))
		SKIP(return, "this kernel has no direct read");
	take_home_cpu();
	set_list(repeated("r8", nr_events()));
	enable(instance, SLICES);
	EXPECT_TRUE(all_read_by("direct"));
	direct = switch_instructions();

	/* The parameter waits for the next enabling. */
	choose_read(false);
	EXPECT_TRUE(all_read_by("direct"));
	disable(instance, SLICES);
	enable(instance, SLICES);
	EXPECT_TRUE(all_read_by("perf"));
	through_perf = switch_instructions();

	TH_LOG("two switches: %lld instructions direct, %lld through perf", direct, through_perf);
	/* Each switch reads cycles and the events, and each read saves at least two calls. */
	EXPECT_LT(direct, through_perf - 2 * (1 + nr_events()) * 20);
}

int main(int argc, char **argv)
{
	suite_begin(NEEDS_USUAL);
	if (max_columns() < 2)
		ksft_exit_skip("needs 2 free event counters\n");
	return test_harness_run(argc, argv);
}
