// SPDX-License-Identifier: GPL-2.0
/* The two debugfs files that scripts for Qualcomm's kernels write to. */
#include "lib/harness.h"

static char *top_level_enable(void)
{
	return tracefs_file(event_file(SLICE, "enable"));
}

TEST(enabled_sets_the_top_level_event)
{
	static const char * const values[] = { "1", "0", "y\n", "n\n", "1\n", "y", "0\n", "n" };
	size_t i;

	preserve(top_level_enable());
	for (i = 0; i < ARRAY_SIZE(values); i++) {
		bool on = strchr("1y", values[i][0]);

		write_file(OLD_ENABLE_FILE, values[i]);
		EXPECT_STREQ(on ? "1\n" : "0\n", read_file(OLD_ENABLE_FILE));
		EXPECT_STREQ(on ? "1" : "0", read_line(top_level_enable()));
		EXPECT_EQ(!on, tracer_is_off());
	}
}

TEST(enabled_reads_the_top_level_event)
{
	enable(new_instance(), SLICES);
	EXPECT_STREQ("0", read_line(OLD_ENABLE_FILE));
	change(top_level_enable(), "1");
	EXPECT_STREQ("1", read_line(OLD_ENABLE_FILE));
}

TEST(enabled_leaves_instances_alone)
{
	struct instance *instance = start_tracing("instructions", SLICES);

	change(OLD_ENABLE_FILE, "1");
	write_file(OLD_ENABLE_FILE, "0");
	EXPECT_TRUE(cpus_count(instance, CPU_BIT(home_cpu()), CCTR_BIT | 1));
}

TEST(enabled_reports_failure)
{
	set_list("instructions");
	preserve(top_level_enable());
	EXPECT_EQ(EINVAL, try_write(OLD_ENABLE_FILE, "what"));
	fill_pmu(home_cpu(), 0);
	EXPECT_EQ(ENOSPC, try_write(OLD_ENABLE_FILE, "1"));
	EXPECT_STREQ("0", read_line(OLD_ENABLE_FILE));
}

TEST(trace_marker_is_marker)
{
	struct instance *instance = start_tracing("instructions:u", SLICES | MARKERS);
	int fd = open_file(OLD_MARKER_FILE, O_WRONLY);
	struct step steps[] = { write_step(fd, "B|old", 30000), write_step(fd, "E|a\tb\n", 1) };
	struct trace *trace;

	take_home_cpu();
	run_steps(steps, ARRAY_SIZE(steps));
	trace = take_records(instance);
	EXPECT_TRUE(shows_loop(marked_sum(trace, getpid()), 0, 30000));
	EXPECT_STREQ("E|a b", last_record(trace, MARKER, ANY)->string);
}

int main(int argc, char **argv)
{
	suite_begin(NEEDS_USUAL | NEEDS_EVENTS);
	if (!exists(OLD_ENABLE_FILE))
		ksft_exit_skip("needs CONFIG_PERF_TRACE_COUNTERS_DEBUGFS, and debugfs mounted\n");
	return test_harness_run(argc, argv);
}
