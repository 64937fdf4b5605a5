// SPDX-License-Identifier: GPL-2.0
/* Machines whose CPUs have different PMUs, or some of them none. */
#include "lib/each_read.h"

TEST_F(reads, every_cluster_counts)
{
	struct instance *instance;
	__u64 cpus = counting_cpus();
	int cpu;

	if (max_columns() < 2)
		SKIP(return, "needs 2 free event counters");
	instance = start_tracing("instructions,r11", SLICES);
	EXPECT_TRUE(cpus_count(instance, cpus, CCTR_BIT | 3));
	for_each_cpu(cpu, cpus) {
		struct status status = status_of(cpu, 0);

		EXPECT_STREQ(pmu_of(cpu)->name, status.pmu);
		EXPECT_STREQ("counting", status.state);
	}
}

TEST_F(reads, event_for_one_cluster)
{
	const struct pmu *pmus = all_pmus();
	__u64 cpus = counting_cpus();
	struct instance *instance;
	struct trace *trace;
	char *list;
	int cpu;

	if (!pmus[1].name)
		SKIP(return, "the machine has one kind of PMU");
	if (max_columns() < 2)
		SKIP(return, "needs 2 free event counters");
	list = text("%s/r8/,instructions,%s/r11/:u", pmus[0].name, pmus[1].name);
	instance = start_tracing(list, SLICES | CFGS);
	trace = take_records(instance);
	for_each_cpu(cpu, cpus) {
		bool first = pmu_of(cpu) == &pmus[0], second = pmu_of(cpu) == &pmus[1];
		__s64 columns = CCTR_BIT | first | 2 | second << 2;

		EXPECT_STREQ(list, last_record(trace, CFG, cpu)->string);
		EXPECT_EQ(columns, last_record(trace, CFG, cpu)->counted);
		EXPECT_TRUE(cpus_count(instance, CPU_BIT(cpu), columns));
		EXPECT_STREQ(first ? "counting" : "other-cluster", state_of(cpu, 0));
		EXPECT_STREQ(second ? "counting" : "other-cluster", state_of(cpu, 2));
	}
}

TEST(cluster_with_no_pmu)
{
	__u64 without = online_cpus() & ~counting_cpus();
	struct instance *instance;
	struct trace *trace;
	int cpu;

	if (!without)
		SKIP(return, "every CPU has a PMU");
	instance = start_tracing("instructions", SLICES | MARKERS);
	visit(online_cpus());
	move_to(first_cpu(without));
	mark("no PMU here");
	flush();
	trace = take_records(instance);
	EXPECT_TRUE(trace_is_whole(trace));
	EXPECT_EQ(counting_cpus(), sum_slices(trace, ANY, ANY).cpus);
	EXPECT_EQ(0, last_record(trace, MARKER, first_cpu(without))->column[CCTR]);
	for_each_cpu(cpu, without) {
		EXPECT_STREQ("no-pmu", state_of(cpu, CCTR));
		EXPECT_STREQ("no-pmu", state_of(cpu, 0));
	}
}

int main(int argc, char **argv)
{
	suite_begin(NEEDS_USUAL);
	return test_harness_run(argc, argv);
}
