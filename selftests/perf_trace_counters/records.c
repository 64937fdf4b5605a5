// SPDX-License-Identifier: GPL-2.0
/* The layout, text and fields of the events, which other people's tools rely on. */
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "lib/harness.h"

#define COMMON_HEADER 8

struct expected_field {
	const char *name;
	int offset;		/* or ANY */
	int size;
	int is_signed;		/* or ANY */
};

/* Offsets are given for the usual common header. Some real-time kernels have a longer one. */
static int header_excess(const char *format)
{
	const char *own_fields = strstr(format, "\n\n\tfield:");

	return atoi(strstr(own_fields, "offset:") + strlen("offset:")) - COMMON_HEADER;
}

static bool has_field(enum kind kind, struct expected_field expected)
{
	char *format = event_format(kind);
	struct field field = find_field(format, expected.name);

	if ((expected.offset == ANY || field.offset == expected.offset + header_excess(format)) &&
	    (expected.is_signed == ANY || field.is_signed == expected.is_signed) &&
	    field.size == expected.size)
		return true;
	note("%s has offset %d, size %d, signed %d",
	     expected.name, field.offset, field.size, field.is_signed);
	return false;
}

/* @offset is that of ctr0. */
static bool has_ctrs(enum kind kind, int offset)
{
	int i;

	for (i = 0; i < NR_CTRS; i++) {
		struct expected_field field = {
			column_name(i), offset == ANY ? ANY : offset + 4 * i, 4, 0
		};

		if (!has_field(kind, field))
			return false;
	}
	return true;
}

TEST(slice_layout)
{
	static const struct expected_field fields[] = {
		{ "old_pid", 8, 4, 1 }, { "new_pid", 12, 4, 1 }, { "cctr", 16, 4, 0 },
		{ "prev_pid", ANY, 4, 1 }, { "prev_tgid", ANY, 4, 1 },
		{ "prev_comm", ANY, 16, ANY }, { "cyc", ANY, 4, 0 }, { "inst", ANY, 4, 0 },
		{ "counted", ANY, 4, 0 }, { "ns", ANY, 4, 0 },
	};
	size_t i;

	for (i = 0; i < ARRAY_SIZE(fields); i++)
		EXPECT_TRUE(has_field(SLICE, fields[i]));
	EXPECT_TRUE(has_ctrs(SLICE, 20));
}

TEST(marker_layout)
{
	EXPECT_TRUE(has_field(MARKER, (struct expected_field) { "cctr", 8, 4, 0 }));
	EXPECT_TRUE(has_ctrs(MARKER, 12));
	EXPECT_TRUE(has_field(MARKER, (struct expected_field) { "user_string", 36, 4, ANY }));
}

TEST(cfg_layout)
{
	EXPECT_TRUE(has_field(CFG, (struct expected_field) { "cpu", ANY, 4, 1 }));
	EXPECT_TRUE(has_ctrs(CFG, ANY));
	EXPECT_TRUE(has_field(CFG, (struct expected_field) { "counted", ANY, 4, 0 }));
	EXPECT_TRUE(has_field(CFG, (struct expected_field) { "names", ANY, 4, ANY }));
}

TEST(slice_takes_at_most_88_bytes)
{
	struct instance *instance = start_tracing("default", SLICES);

	flush();
	EXPECT_LE(last_record(take_records(instance), SLICE, ANY)->bytes,
		  88 + header_excess(event_format(SLICE)));
}

static char *as_text(const struct record *record)
{
	const __s64 *c = record->column;
	char *counts = text("CCNTR: %lld, CTR0: %lld, CTR1: %lld, CTR2: %lld, ",
			    c[CCTR], c[0], c[1], c[2]);

	counts = text("%sCTR3: %lld, CTR4: %lld, CTR5: %lld", counts, c[3], c[4], c[5]);
	if (record->kind == SLICE)
		return text("prev_pid=%d, next_pid=%d, %s",
			    record->old_pid, record->new_pid, counts);
	if (record->kind == MARKER)
		return text("%s, MSG=%s", counts, record->string);
	return text("cpu=%d CTR0=%lld CTR1=%lld CTR2=%lld CTR3=%lld CTR4=%lld CTR5=%lld %s",
		    record->cfg_cpu, c[0], c[1], c[2], c[3], c[4], c[5],
		    text("counted=0x%llx names=%s", record->counted, record->string));
}

/* Columns that differ, so that two printed the wrong way round would show. */
static char *varied_list(void)
{
	static const char * const items[] = { "r8:u", "r11:k", "r8:k", "r11:u", "r8", "r17" };
	char *list = text("%s", items[0]);
	int i;

	for (i = 1; i < max_columns(); i++)
		list = text("%s,%s", list, items[i]);
	return list;
}

TEST(text_to_the_letter)
{
	struct instance *instance = start_tracing(varied_list(), SLICES | MARKERS | CFGS);
	const struct record *record;
	struct trace *trace;
	int kinds = 0;
	char *rest;

	take_home_cpu();
	switch_tasks(4);
	mark("a marker");
	flush();
	instance_write(instance, "tracing_on", "0");
	rest = read_file(instance_file(instance, text("per_cpu/cpu%d/trace", home_cpu())));
	trace = take_records(instance);
	for_each_record(record, trace) {
		char *line = text(": %s: %s\n", event_name(record->kind), as_text(record));

		if (record->cpu != home_cpu())
			continue;
		rest = strstr(rest, line);
		ASSERT_TRUE(!!rest)
			TH_LOG("no line ends in '%s'", line);
		kinds |= 1 << record->kind;
	}
	EXPECT_EQ(SLICES | MARKERS | CFGS, kinds);
}

static void *named_thread(void *tid)
{
	*(pid_t *)tid = syscall(__NR_gettid);
	prctl(PR_SET_NAME, "fifteen letters");
	flush();
	prctl(PR_SET_NAME, "short");
	flush();
	return NULL;
}

TEST(slice_names_its_thread)
{
	struct instance *instance = start_tracing("default", SLICES);
	const struct record *first, *last;
	struct trace *part;
	pthread_t thread;
	pid_t tid;

	take_home_cpu();
	ASSERT_EQ(0, pthread_create(&thread, NULL, named_thread, &tid));
	ASSERT_EQ(0, pthread_join(thread, NULL));
	part = between_flushes(take_records(instance), tid);
	first = part->records - 1;
	last = first + part->count;
	EXPECT_EQ(tid, first->prev_pid);
	EXPECT_EQ(getpid(), first->prev_tgid);
	EXPECT_STREQ("fifteen letters", first->string);
	EXPECT_STREQ("short", last->string);
}

static const struct record *own_slice(const char *list)
{
	struct instance *instance = start_tracing(list, SLICES);
	struct trace *part;

	flushed_loop(10000);
	disable(instance, SLICES);
	part = between_flushes(take_records(instance), getpid());
	return last_record(part, SLICE, home_cpu());
}

TEST(inst_is_the_first_whole_count_of_instructions)
{
	const struct record *slice;

	if (max_columns() < 4)
		SKIP(return, "needs 4 free event counters");
	take_home_cpu();
	slice = own_slice("instructions:u,r11,r8,instructions");
	EXPECT_GT(slice->inst, slice->column[0]);
	EXPECT_EQ(slice->column[2], slice->inst);
	slice = own_slice("inst_retired");
	EXPECT_GT(slice->inst, 0);
	EXPECT_EQ(slice->column[0], slice->inst);
	EXPECT_EQ(0, own_slice("instructions:u,r8:k,r11")->inst);
}

TEST(counted_has_a_bit_for_each_column)
{
	if (max_columns() < 3)
		SKIP(return, "needs 3 free event counters");
	take_home_cpu();
	EXPECT_EQ(CCTR_BIT | 1, own_slice("r8")->counted);
	EXPECT_EQ(CCTR_BIT | 7, own_slice("r8,r8,r8")->counted);
}

TEST(status_describes_each_column)
{
	struct instance *instance = new_instance();
	__u64 possible = listed_cpus("possible");
	struct status status;

	if (max_columns() < 2)
		SKIP(return, "needs 2 free event counters");
	set_list("Instructions,r17:u");
	EXPECT_STREQ("off", state_of(home_cpu(), 0));
	enable(instance, SLICES);
	EXPECT_EQ(3 * __builtin_popcountll(possible),
		  occurrences(read_file(control_file("status")), "\n"));
	EXPECT_STREQ("counting", state_of(home_cpu(), CCTR));

	status = status_of(home_cpu(), 0);
	EXPECT_STREQ(pmu_of(home_cpu())->name, status.pmu);
	EXPECT_STREQ("instructions", status.event);
	EXPECT_STREQ("0x8", status.number);
	EXPECT_STREQ("counting", status.state);

	status = status_of(home_cpu(), 1);
	EXPECT_STREQ("r17:u", status.event);
	EXPECT_STREQ("0x17", status.number);
	disable(instance, SLICES);
	EXPECT_TRUE(tracer_is_off());
}

static bool pmu_has(const char *event)
{
	return exists(text("%s/events/%s", pmu_of(home_cpu())->directory, event));
}

TEST(default_counts_what_the_pmu_has)
{
	static const char * const events[] = { "inst_retired", "l1d_cache_refill", "br_mis_pred" };
	int i, needed = pmu_has(events[0]) + pmu_has(events[1]) + pmu_has(events[2]);
	const struct record *cfg;

	if (max_columns() < needed)
		SKIP(return, "needs %d free event counters", needed);
	cfg = last_record(take_records(start_tracing("default", CFGS)), CFG, home_cpu());
	EXPECT_STREQ("instructions,cache-misses,branch-misses", cfg->string);
	for (i = 0; i < (int)ARRAY_SIZE(events); i++) {
		bool has = pmu_has(events[i]);

		EXPECT_EQ(has, !!(cfg->counted & column_bit(i)));
		EXPECT_STREQ(has ? "counting" : "unsupported", state_of(home_cpu(), i));
	}
}

int main(int argc, char **argv)
{
	suite_begin(NEEDS_USUAL | NEEDS_EVENTS);
	return test_harness_run(argc, argv);
}
