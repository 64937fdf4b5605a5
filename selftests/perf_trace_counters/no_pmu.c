// SPDX-License-Identifier: GPL-2.0
/* A machine with no PMU: a list is refused, and all else carries on. */
#include "lib/harness.h"

TEST(a_list_is_refused)
{
	static const char * const lists[] = { "instructions", "r8", "0x11:u,r8" };
	size_t i;

	for (i = 0; i < ARRAY_SIZE(lists); i++) {
		char *log = error_log();

		EXPECT_EQ(ENODEV, try_list(lists[i]));
		EXPECT_TRUE(!!error_since(log));
		EXPECT_STREQ("default", current_list());
	}
}

TEST(default_says_what_is_missing)
{
	char *log = error_log();
	struct instance *instance = start_tracing("default", SLICES | MARKERS | CFGS);
	struct trace *trace;

	EXPECT_TRUE(!!error_since(log));
	EXPECT_STREQ("no-pmu", state_of(home_cpu(), CCTR));
	EXPECT_STREQ("no-pmu", state_of(home_cpu(), 0));
	visit(online_cpus());
	mark("still marked");
	flush();
	trace = take_records(instance);
	EXPECT_EQ(0, count_records(trace, SLICE, ANY));
	EXPECT_EQ(0, last_record(trace, CFG, home_cpu())->counted);
	EXPECT_STREQ("still marked", last_record(trace, MARKER, ANY)->string);
	EXPECT_EQ(0, last_record(trace, MARKER, ANY)->column[CCTR]);
}

TEST(every_event_of_the_kernel)
{
	struct instance *instance = new_instance();

	EXPECT_EQ(0, try_write(instance_file(instance, "events/enable"), "1"));
	EXPECT_STREQ("1", read_line(instance_file(instance, "events/pmu_trace/enable")));
	if (has_events())
		EXPECT_STREQ("1", read_line(instance_file(instance,
							  "events/perf_trace_counters/enable")));
	EXPECT_EQ(EBUSY, try_list("default"));
	instance_write(instance, "events/enable", "0");
	EXPECT_EQ(0, try_list("default"));
}

int main(int argc, char **argv)
{
	struct perf_event_attr cycles = counter_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES,
						     DISABLED);

	suite_begin(NEEDS_IDLE_TRACER);
	if (counting_cpus() || try_perf_open(&cycles, 0, -1) >= 0)
		ksft_exit_skip("the machine has a PMU\n");
	return test_harness_run(argc, argv);
}
