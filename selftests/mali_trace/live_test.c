// SPDX-License-Identifier: GPL-2.0
/*
 * For a real GPU: records whatever jobs run in two seconds, and holds them to
 * the rules. It submits none, so have something draw meanwhile.
 */
#include <glob.h>
#include <unistd.h>

#include "rules.h"

#define SECONDS		2
#define BUFFER_KB	"8192"

static bool has_gpu(void)
{
	glob_t paths;

	if (glob("/sys/bus/platform/drivers/{lima,panfrost}/*/drm", GLOB_BRACE, NULL, &paths))
		return false;

	globfree(&paths);
	return true;
}

static void record_jobs(struct trace *trace)
{
	const char *why_not = trace_open(trace, BUFFER_KB);
	char *tracing_on;

	if (why_not)
		ksft_exit_skip("%s\n", why_not);

	/* All three events must begin and end at the same moment. */
	tracing_on = text("%s/tracing_on", trace->dir);
	write_file(tracing_on, "0");
	trace_enable(trace, "mali", true);
	write_file(tracing_on, "1");
	sleep(SECONDS);
	write_file(tracing_on, "0");
	trace_read(trace);
	trace_close(trace);
}

static void check_rule(const struct trace *trace, const struct rule *rule)
{
	const struct record *breach = find_breach(trace, rule);

	if (breach)
		ksft_print_msg("%s\n", breach->line);
	ksft_test_result(!breach, "%s\n", rule->name);
}

int main(void)
{
	int enqueues = 0, starts = 0, stops = 0, counts = 0, levels = 0, nr_rules = 0;
	struct trace trace;

	ksft_print_header();
	if (!has_gpu())
		ksft_exit_skip("no GPU is bound to lima or panfrost\n");

	undo_automatically();
	record_jobs(&trace);
	if (trace.overrun)
		ksft_exit_skip("the GPU is too busy for a trace buffer of %s KiB\n", BUFFER_KB);

	for (const struct record *record = trace.records; record->line; record++) {
		enqueues += is_enqueue(record);
		starts += is_type(record, START);
		stops += is_type(record, STOP);
		counts += record->kind == HW_COUNTER;
		levels += record->kind == SW_COUNTER;
	}
	if (!enqueues)
		ksft_exit_skip("the GPU was idle; run this while something draws\n");

	while (rules[nr_rules].name)
		nr_rules++;
	ksft_set_plan(1 + nr_rules);
	ksft_print_msg("%d jobs, %d starts, %d stops, %d counts, %d levels\n",
		       enqueues, starts, stops, counts, levels);
	ksft_test_result(starts && stops && counts && levels, "jobs run and are counted\n");
	for (int i = 0; i < nr_rules; i++)
		check_rule(&trace, &rules[i]);
	ksft_finished();
}
