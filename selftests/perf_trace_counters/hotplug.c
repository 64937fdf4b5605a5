// SPDX-License-Identifier: GPL-2.0
/* CPUs that go and come while tracing. */
#include "lib/each_read.h"

#define LIST "instructions"

/* A CPU that has come up counts if it has a PMU, and says so. */
static bool is_back(struct instance *instance, int cpu)
{
	const char *state = state_of(cpu, 0);

	if (strcmp(state, pmu_of(cpu) ? "counting" : "no-pmu")) {
		note("CPU %d is online, and its state is %s", cpu, state);
		return false;
	}
	return cpus_count(instance, CPU_BIT(cpu), pmu_of(cpu) ? CCTR_BIT | 1 : 0);
}

/* No slice of @cpu's may reach back to when it was offline. */
static bool starts_afresh(struct instance *instance, int cpu, __s64 online_at)
{
	struct trace *trace;
	__s64 ns, allowed;

	flush();
	allowed = now() - online_at;
	trace = take_records(instance);
	ns = sum_slices(trace, ANY, cpu).ns;
	if (ns > allowed + allowed / 100) {
		note("CPU %d has %lld ns of slices, %lld ns after it came up", cpu, ns, allowed);
		return false;
	}
	if (pmu_of(cpu) && sum_slices(trace, ANY, cpu).always != (CCTR_BIT | 1)) {
		note("CPU %d came up with a slice that was not counted", cpu);
		return false;
	}
	return slices_are_sound(trace) &&
	       (!pmu_of(cpu) || !strcmp(last_record(trace, CFG, cpu)->string, LIST));
}

static bool comes_up(struct instance *instance, int cpu)
{
	__s64 online_at;

	nap(200 * MSEC);
	if (!slices_are_sound(take_records(instance)))
		return false;
	online_at = now();
	set_online(cpu, true);
	return starts_afresh(instance, cpu, online_at) && is_back(instance, cpu);
}

/* This is first so that, with maxcpus=, it meets a CPU that has never run. */
TEST_F(reads, offline_at_the_start)
{
	struct instance *instance;
	int cpu;

	if (!removable_cpus())
		SKIP(return, "no CPU can go offline");
	cpu = last_cpu(removable_cpus());
	set_online(cpu, false);
	instance = start_tracing(LIST, SLICES | CFGS);
	EXPECT_STREQ("offline", state_of(cpu, 0));
	EXPECT_TRUE(comes_up(instance, cpu));
}

TEST_F(reads, off_and_on_while_tracing)
{
	__u64 cpus = removable_cpus() & online_cpus();
	int cpu, idle = free_counters();
	struct instance *instance;

	if (!cpus)
		SKIP(return, "no CPU can go offline");
	instance = start_tracing(LIST, SLICES | CFGS);
	/* All at once, so that whole clusters go. */
	for_each_cpu(cpu, cpus) {
		set_online(cpu, false);
		EXPECT_STREQ("offline", state_of(cpu, CCTR));
	}
	EXPECT_TRUE(cpus_count(instance, CPU_BIT(home_cpu()), CCTR_BIT | 1));
	for_each_cpu(cpu, cpus)
		EXPECT_TRUE(comes_up(instance, cpu));
	disable(instance, SLICES | CFGS);
	EXPECT_EQ(idle, free_counters());
}

TEST(disabled_while_offline)
{
	__u64 cpus = removable_cpus() & online_cpus();
	int idle = free_counters();
	struct instance *instance;

	if (!cpus)
		SKIP(return, "no CPU can go offline");
	move_to(home_cpu());
	instance = start_tracing(LIST, SLICES);
	set_online(first_cpu(cpus), false);
	disable(instance, SLICES);
	set_online(first_cpu(cpus), true);
	EXPECT_TRUE(tracer_is_off());
	EXPECT_EQ(idle, free_counters());
}

/* perf's counters do not survive their CPU's going offline. */
TEST(passive_loses_its_counters)
{
	__u64 cpus = removable_cpus() & counting_cpus();
	struct instance *instance;
	int cpu = first_cpu(cpus);
	struct sum sum;

	if (!cpus)
		SKIP(return, "no CPU with a PMU can go offline");
	move_to(home_cpu());
	instance = start_tracing("passive", SLICES);
	open_event(cpu, INST_RETIRED, PINNED);
	visit(CPU_BIT(cpu));
	set_online(cpu, false);
	set_online(cpu, true);
	open_event(cpu, INST_RETIRED, PINNED);
	visit(CPU_BIT(cpu));
	EXPECT_TRUE(slices_are_sound(take_records(instance)));
	visit(CPU_BIT(cpu));
	sum = sum_slices(take_records(instance), getpid(), cpu);
	EXPECT_TRUE(sum.always & ~CCTR_BIT);
}

int main(int argc, char **argv)
{
	if (!asked("PTC_HOTPLUG"))
		ksft_exit_skip("PTC_HOTPLUG=1 lets this take CPUs offline\n");
	suite_begin(NEEDS_USUAL);
	return test_harness_run(argc, argv);
}
