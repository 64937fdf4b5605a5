// SPDX-License-Identifier: GPL-2.0
/* Deep idle and suspend, in which perf stops the PMU and later reloads it. */
#include <glob.h>

#include "lib/each_read.h"

#define LIST		"instructions:u,r11"
#define COLUMNS		(CCTR_BIT | 3)
#define WAKE_ALARM	"/sys/class/rtc/rtc0/wakealarm"

/* How often any CPU has gone deeper than WFI; -1 if none can. */
static __s64 deep_idle_entries(void)
{
	__s64 entries = 0;
	glob_t files;
	size_t i;

	if (glob("/sys/devices/system/cpu/cpu*/cpuidle/state[1-9]/usage", 0, NULL, &files))
		return -1;
	for (i = 0; i < files.gl_pathc; i++)
		entries += read_number(files.gl_pathv[i]);
	return entries;
}

static void doze(void)
{
	int i;

	for (i = 0; i < 10; i++)
		nap(50 * MSEC);
}

TEST_F(reads, deep_idle)
{
	__s64 entries = deep_idle_entries();
	__u64 cpus = counting_cpus();
	struct instance *instance;
	struct trace *trace;
	int cpu;

	if (entries < 0)
		SKIP(return, "the CPUs have no deep idle state");
	if (max_columns() < 2)
		SKIP(return, "needs 2 free event counters");
	instance = start_tracing(LIST, SLICES);
	entries = deep_idle_entries();
	for_each_cpu(cpu, cpus) {
		move_to(cpu);
		doze();
	}
	flushed_loop(30000);
	ASSERT_GT(deep_idle_entries(), entries);
	trace = take_records(instance);
	EXPECT_TRUE(trace_is_whole(trace));
	EXPECT_EQ(COLUMNS, sum_slices(trace, ANY, ANY).always);
	EXPECT_TRUE(shows_loop(flushed_sum(trace, getpid()), 0, 30000));
}

TEST(deep_idle_while_passive)
{
	struct instance *instance;
	struct trace *trace;

	if (deep_idle_entries() < 0)
		SKIP(return, "the CPUs have no deep idle state");
	take_home_cpu();
	open_cycles(home_cpu(), PINNED);
	open_event(home_cpu(), INST_RETIRED, PINNED);
	instance = start_tracing("passive", SLICES);
	doze();
	trace = take_records(instance);
	EXPECT_TRUE(slices_are_sound(trace));
	EXPECT_GT(sum_slices(trace, getpid(), home_cpu()).column[CCTR], 0);
}

TEST_F_TIMEOUT(reads, suspend, 120)
{
	struct instance *instance;
	struct trace *trace;

	if (!asked("PTC_SUSPEND"))
		SKIP(return, "PTC_SUSPEND=1 lets this suspend the machine");
	if (!exists(WAKE_ALARM) || !exists("/sys/power/state"))
		SKIP(return, "the machine cannot suspend and wake itself");
	if (*read_line(WAKE_ALARM))
		SKIP(return, "somebody has set the alarm");
	if (max_columns() < 2)
		SKIP(return, "needs 2 free event counters");
	instance = start_tracing(LIST, SLICES);
	visit(counting_cpus());
	write_file(WAKE_ALARM, "+6");
	ASSERT_EQ(0, try_write("/sys/power/state", "freeze"))
		try_write(WAKE_ALARM, "0");
	/* The alarm is what woke us. A worker clears it, and may run after we do. */
	usleep(200000);
	EXPECT_STREQ("", read_line(WAKE_ALARM));
	flushed_loop(30000);
	trace = take_records(instance);
	EXPECT_TRUE(trace_is_whole(trace));
	EXPECT_TRUE(shows_loop(flushed_sum(trace, getpid()), 0, 30000));
	EXPECT_TRUE(cpus_count(instance, counting_cpus(), COLUMNS));
}

int main(int argc, char **argv)
{
	suite_begin(NEEDS_USUAL);
	return test_harness_run(argc, argv);
}
