// SPDX-License-Identifier: GPL-2.0
/* A trace says what its columns mean, wherever one starts to read it. */
#include "lib/harness.h"

#define LIST "instructions:u,r17"
#define CFG_PERIOD 256
#define MIN_SLICE_BYTES 80

static bool describes_list(const struct record *cfg)
{
	if (cfg->cfg_cpu == cfg->cpu && !strcmp(cfg->string, LIST) &&
	    cfg->column[0] == INST_RETIRED && cfg->column[1] == 0x17 && !cfg->column[2] &&
	    cfg->counted == (CCTR_BIT | 3))
		return true;
	note("CPU %d wrote cpu=%d CTR0=%lld CTR1=%lld CTR2=%lld counted=%#llx names=%s",
	     cfg->cpu, cfg->cfg_cpu, cfg->column[0], cfg->column[1], cfg->column[2],
	     cfg->counted, cfg->string);
	return false;
}

static bool every_cpu_is_described(const struct trace *trace)
{
	__u64 cpus = counting_cpus();
	int cpu;

	for_each_cpu(cpu, cpus)
		if (!describes_list(last_record(trace, CFG, cpu)))
			return false;
	return true;
}

TEST(written_on_enabling)
{
	EXPECT_TRUE(every_cpu_is_described(take_records(start_tracing(LIST, CFGS))));
}

TEST(written_for_an_instance_enabled_late)
{
	struct instance *late = new_instance();

	start_tracing(LIST, SLICES | CFGS);
	visit(counting_cpus());
	enable(late, CFGS);
	EXPECT_TRUE(every_cpu_is_described(take_records(late)));
}

/* Joins another recorder, which takes each record that @late is not ready for. */
static void check_late_joiner(struct __test_metadata *_metadata, const char *file,
			      const char *shut, const char *open)
{
	struct instance *first, *late = new_instance();
	const struct record *record;
	struct trace *trace;

	take_home_cpu();
	first = start_tracing(LIST, SLICES | CFGS);
	instance_write(late, file, shut);
	enable(late, SLICES | CFGS);
	switch_tasks(20);
	instance_write(late, file, open);
	switch_tasks(4);

	trace = take_records(late);
	for_each_record(record, trace)
		if (record->cpu == home_cpu())
			break;
	ASSERT_GT(count_records(trace, SLICE, home_cpu()), 0);
	ASSERT_TRUE(record->kind == CFG);
	EXPECT_TRUE(describes_list(record));
	/* The other is not flooded meanwhile. */
	EXPECT_LE(count_records(take_records(first), CFG, home_cpu()), 2);
}

static void sleep_for(unsigned long seconds)
{
	sleep(seconds);
}

TEST(comes_first_under_a_pid_filter)
{
	pid_t sleeper = spawn(sleep_for, 3600);

	nap(20 * MSEC);
	check_late_joiner(_metadata, "set_event_pid", text("%d", sleeper), text("%d", getpid()));
}

TEST(comes_first_after_a_pause)
{
	check_late_joiner(_metadata, "tracing_on", "0", "1");
}

TEST(written_for_perf_enabled_late)
{
	struct perf_reader perf;

	take_home_cpu();
	start_tracing(LIST, SLICES | CFGS);
	switch_tasks(4);
	perf = open_perf_reader(CFG, home_cpu());
	switch_tasks(4);
	EXPECT_TRUE(describes_list(last_record(perf_records(&perf), CFG, home_cpu())));
}

TEST(flush_writes_one_and_a_checkpoint_on_every_cpu)
{
	struct instance *instance = start_tracing(LIST, SLICES | CFGS);
	__u64 cpus = counting_cpus();
	struct trace *trace;
	__s64 start, end;
	int cpu;

	take_records(instance);
	start = now();
	flush();
	end = now();
	trace = take_records(instance);
	EXPECT_TRUE(every_cpu_is_described(trace));
	for_each_cpu(cpu, cpus) {
		const struct record *record;
		int checkpoints = 0;

		for_each_record(record, trace)
			checkpoints += record->cpu == cpu && is_checkpoint(record) &&
				       record->time >= start && record->time <= end;
		EXPECT_GE(checkpoints, 1);
	}
}

TEST(flush_with_events_off_claims_nothing)
{
	flush();
	EXPECT_TRUE(tracer_is_off());
}

static void check_wrapped_buffer(struct __test_metadata *_metadata, struct instance *instance)
{
	int since_cfg = 0, slices = 0, cfgs = 0;
	const struct record *record;
	struct trace *trace;

	instance_write(instance, "buffer_size_kb", "256");
	enable(instance, SLICES | CFGS);
	/* The size is rounded up to whole sub-buffers, and the reader has one more. */
	switch_tasks(3500 + 2 * instance->data.size / MIN_SLICE_BYTES);
	disable(instance, SLICES | CFGS);
	trace = take_records(instance);
	ASSERT_TRUE(trace->wrapped);

	for_each_record(record, trace) {
		if (record->cpu != home_cpu())
			continue;
		if (record->kind == CFG) {
			ASSERT_TRUE(describes_list(record));
			since_cfg = 0;
			cfgs++;
		} else {
			ASSERT_LE(++since_cfg, CFG_PERIOD);
			slices++;
		}
	}
	EXPECT_GT(slices, 8 * CFG_PERIOD);
	EXPECT_LE(cfgs, slices / CFG_PERIOD + 1);
}

TEST(wrapped_buffer_names_its_columns)
{
	struct instance *instance = new_instance();

	take_home_cpu();
	set_list(LIST);
	check_wrapped_buffer(_metadata, instance);
	/* Again as with 64 KiB pages, on kernels that can do that. */
	instance = new_instance();
	if (set_subbuffer_kb(instance, "64"))
		check_wrapped_buffer(_metadata, instance);
}

TEST(can_be_left_off_or_filtered_out)
{
	struct instance *without = start_tracing(LIST, SLICES), *filtered = new_instance();
	struct trace *trace;

	instance_write(filtered, event_file(CFG, "filter"), "counted == 1");
	enable(filtered, CFGS);
	flush();
	trace = take_records(without);
	EXPECT_GT(count_records(trace, SLICE, ANY), 0);
	EXPECT_EQ(0, count_records(trace, CFG, ANY));
	EXPECT_EQ(0, take_records(filtered)->count);
}

int main(int argc, char **argv)
{
	suite_begin(NEEDS_USUAL | NEEDS_EVENTS);
	if (max_columns() < 2)
		ksft_exit_skip("needs 2 free event counters\n");
	return test_harness_run(argc, argv);
}
