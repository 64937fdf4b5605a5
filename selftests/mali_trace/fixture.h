/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the tests on a register model share: the GPU at 200 MHz, a trace with
 * the Mali events on, and ways to ask what it says of a job. A job is known by
 * any one of its records. Whatever else a test checks, its trace must obey the
 * rules, and no driver may have touched a sleeping GPU.
 */
#ifndef MALI_TRACE_FIXTURE_H
#define MALI_TRACE_FIXTURE_H

#include <sys/sysinfo.h>

#include "../kselftest_harness.h"
#include "gpu.h"
#include "rules.h"

#define MHZ		200
/* How late an emulated CPU, with lockdep on, may be to handle an interrupt. */
#define LATENCY_US	500
/* Longer than either driver's autosuspend delay, and than a level takes to be restated. */
#define NAP_US		300000

#define JOB(work, us)	MODEL_JOB(MODEL_FINISH, work, us)

#define DEVICE		"/sys/bus/platform/devices/%s"

enum driver { ANY_DRIVER, LIMA, PANFROST };

FIXTURE(model) {
	struct gpu gpu;
	struct trace trace;
	/* The channel that runs geometry jobs */
	const char *geometry;
	/* The trace has gaps on purpose. */
	bool gaps;
};

#define model_t FIXTURE_DATA(model)

static inline long model_stat(const char *name)
{
	return read_number(text("/sys/module/mali_model/parameters/%s", name));
}

static inline void set_clock(const struct gpu *gpu, int mhz)
{
	char *devfreq = text("/sys/class/devfreq/%s", gpu->name);

	write_file(text("%s/governor", devfreq), "userspace");
	write_file(text("%s/userspace/set_freq", devfreq), text("%d000000", mhz));
}

static inline void choose_default_sources(void)
{
	write_file("/sys/module/lima/parameters/gp_counters", "0x1,0xa");
	write_file("/sys/module/lima/parameters/pp_counters", "0x0,0x1f");
	write_file("/sys/module/lima/parameters/l2_counters", "0x1,off");
}

FIXTURE_SETUP(model)
{
	const char *why_not;

	if (!gpu_open(&self->gpu))
		SKIP(return, "needs a GPU that mali_model.ko plays");
	if (DRIVER == (self->gpu.lima ? PANFROST : LIMA))
		SKIP(return, "is for the other driver");
	if (get_nprocs() > 1)
		SKIP(return, "needs one CPU: emulated ones take turns, which delays interrupts");

	why_not = trace_open(&self->trace, "256");
	if (why_not)
		SKIP(return, "%s", why_not);

	self->geometry = self->gpu.lima ? "gp" : "js1";
	set_clock(&self->gpu, MHZ);
	usleep(NAP_US);
	trace_enable(&self->trace, "mali", true);
}

FIXTURE_TEARDOWN(model)
{
	const struct record *breach;

	trace_read(&self->trace);
	trace_close(&self->trace);
	if (self->gpu.lima)
		choose_default_sources();

	EXPECT_FALSE(self->trace.overrun);
	for (const struct rule *rule = rules; rule->name && !self->gaps; rule++) {
		breach = find_breach(&self->trace, rule);
		EXPECT_TRUE(!breach)
			TH_LOG("against the rule that %s: %s", rule->name, breach->line);
	}
	EXPECT_EQ(0, model_stat("accesses_asleep"));
	EXPECT_EQ(0, model_stat("counting_cycles"));
}

/* Reads the trace, once the scheduler has retired the jobs that have ended. */
static inline void settle(model_t *self)
{
	usleep(20000);
	trace_read(&self->trace);
}

/* The enqueue of the job that was submitted after @n others. */
static inline const struct record *job_number(const model_t *self, int n)
{
	static const struct record missing = { .context = -1ULL };

	for (const struct record *record = self->trace.records; record->line; record++) {
		if (is_enqueue(record) && !n--)
			return record;
	}
	return &missing;
}

/*
 * A job's timeline in a word for each record, such as "gp_enqueue start:gp
 * fail:gp". The rules tie these names to the ids.
 */
static inline char *story(const model_t *self, const struct record *job)
{
	char text[1024] = "";
	FILE *stream = fmemopen(text, sizeof(text), "w");

	for (const struct record *record = self->trace.records; record->line; record++) {
		if (record->kind != TIMELINE || !same_job(record, job))
			continue;
		if (ftell(stream))
			fputc(' ', stream);
		if (is_enqueue(record))
			fputs(record->reason, stream);
		else
			fprintf(stream, "%s:%s", record->failed ? "fail" : record->type,
				record->unit);
	}
	fclose(stream);
	return strdup(text);
}

/* The story of a geometry job that ran once, and ended with "stop" or "fail". */
static inline char *geometry_story(const model_t *self, const char *end)
{
	const char *channel = self->geometry;
	char *text;

	return asprintf(&text, "%s_enqueue start:%s %s:%s", channel, channel, end, channel) < 0 ?
	       NULL : text;
}

/* The job's last record of this type on this channel. */
static inline const struct record *find(const model_t *self, const struct record *job,
					enum timeline_type type, const char *channel)
{
	static const struct record missing = { .us = -1 };
	const struct record *found = &missing;

	for (const struct record *record = self->trace.records; record->line; record++) {
		if (is_type(record, type) && same_job(record, job) &&
		    !strcmp(record->unit, channel))
			found = record;
	}
	return found;
}

static inline long long run_us(const model_t *self, const struct record *job, const char *channel)
{
	return find(self, job, STOP, channel)->us - find(self, job, START, channel)->us;
}

/* The job's last count with this id and source, or -1. */
static inline long long count_of(const model_t *self, const struct record *job,
				 int id, unsigned int source)
{
	long long count = -1;

	for (const struct record *record = self->trace.records; record->line; record++) {
		if (record->kind == HW_COUNTER && same_job(record, job) &&
		    record->id == id && record->source == source)
			count = record->count;
	}
	return count;
}

static inline int nr_records(const model_t *self, enum record_kind kind)
{
	int n = 0;

	for (const struct record *record = self->trace.records; record->line; record++)
		n += record->kind == kind;
	return n;
}

/* How a software counter moved, such as "+2 -2", after its first record. */
static inline char *changes(const model_t *self, enum sw_counter id)
{
	const struct record *last = NULL;
	char text[1024] = "";
	FILE *stream = fmemopen(text, sizeof(text), "w");

	for (const struct record *record = self->trace.records; record->line; record++) {
		if (record->kind != SW_COUNTER || record->id != id)
			continue;
		if (last && last->value != record->value)
			fprintf(stream, "%s%+lld", ftell(stream) ? " " : "",
				record->value - last->value);
		last = record;
	}
	fclose(stream);
	return strdup(text);
}

static inline void expect_near(struct __test_metadata *_metadata, int line,
			       long long expected, long long seen, long long slack)
{
	EXPECT_LE(llabs(seen - expected), slack)
		TH_LOG("line %d expected %lld and saw %lld", line, expected, seen);
}

#define EXPECT_US(expected, seen) expect_near(_metadata, __LINE__, expected, seen, LATENCY_US)

#define EXPECT_CYCLES(us, mhz, seen) EXPECT_US(us, (seen) / (mhz))

/* Expects the counts, with the default sources, of a geometry job that ran this many halves. */
static inline void expect_geometry_counts(struct __test_metadata *_metadata, const model_t *self,
					  const struct record *job, uint32_t word, int halves)
{
	if (self->gpu.lima) {
		EXPECT_EQ(halves * MODEL_GAIN(word, MODEL_UNIT_GP, 0x1),
			  count_of(self, job, 15, 0x1));
		EXPECT_EQ(halves * MODEL_GAIN(word, MODEL_UNIT_GP, 0xa),
			  count_of(self, job, 16, 0xa));
		EXPECT_EQ(halves * MODEL_GAIN(word, MODEL_UNIT_L2(0), 0x1),
			  count_of(self, job, 9, 0x1));
	} else {
		EXPECT_CYCLES(run_us(self, job, "js1"), MHZ, count_of(self, job, 129, 0));
	}
}

/* Expects all of a geometry job that ran to its end with nothing beside it. */
static inline void expect_geometry(struct __test_metadata *_metadata, const model_t *self,
				   const struct record *job, uint32_t word)
{
	EXPECT_STREQ(geometry_story(self, "stop"), story(self, job));
	EXPECT_US(MODEL_JOB_US(word), run_us(self, job, self->geometry));
	expect_geometry_counts(_metadata, self, job, word, 2);
}

#endif
