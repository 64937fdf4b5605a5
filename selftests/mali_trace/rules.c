// SPDX-License-Identifier: GPL-2.0
/* The numbers and names here come from Documentation/trace/mali.rst. */
#include <stdio.h>
#include <string.h>

#include "rules.h"

/* A counter is read a moment apart from the start or stop that it goes with. */
#define READ_SLACK_US	1000

/* Whether @id is one of the @count from @first on, and @name has its number among them. */
static bool is_numbered(const char *name, const char *format, int id, int first, int count)
{
	char expected[16];

	snprintf(expected, sizeof(expected), format, id - first);
	return id >= first && id < first + count && !strcmp(name, expected);
}

static bool is_named(const char *name, const char *expected, int id, int expected_id)
{
	return id == expected_id && !strcmp(name, expected);
}

static bool timeline_names_match(const struct record *r)
{
	static const char * const types[] = { "single", "start", "stop", "suspend", "resume" };
	int type = TYPE_OF(r->id), channel = CHANNEL_OF(r->id), reason = REASON_OF(r->id);

	if (type > RESUME || strcmp(r->type, types[type]))
		return false;
	if (r->id == FREQUENCY_CHANGE)
		return !strcmp(r->unit, "gpu") && !strcmp(r->reason, "frequency");
	if (type == SINGLE)
		return is_named(r->unit, "software", channel, 0) &&
		       (is_named(r->reason, "gp_enqueue", reason, 5) ||
			is_named(r->reason, "pp_enqueue", reason, 6) ||
			is_numbered(r->reason, "js%d_enqueue", reason, 256, 3));

	return (is_named(r->unit, "gp", channel, 1) ||
		is_numbered(r->unit, "pp%d", channel, 5, 8) ||
		is_numbered(r->unit, "js%d", channel, 32, 3)) &&
	       (is_named(r->reason, "core", reason, 0) ||
		is_named(r->reason, "broadcast", reason, 1));
}

static bool names_match_ids(const struct record *r)
{
	int pair = (r->id + 1) / 2;

	if (r->kind == TIMELINE)
		return timeline_names_match(r);
	if (r->kind == HW_COUNTER)
		return is_numbered(r->unit, "l2_%d", pair, 5, 3) ||
		       is_named(r->unit, "gp", pair, 8) ||
		       is_numbered(r->unit, "pp%d", pair, 9, 8) ||
		       is_numbered(r->unit, "js%d", r->id, 128, 3);

	return is_named(r->unit, "frequency", r->id, SW_MHZ) ||
	       is_named(r->unit, "pages", r->id, SW_PAGES) ||
	       is_named(r->unit, "jobs", r->id, SW_JOBS) ||
	       is_named(r->unit, "mmu_faults", r->id, SW_MMU_FAULTS) ||
	       is_named(r->unit, "resets", r->id, SW_RESETS);
}

static bool values_make_sense(const struct record *r)
{
	if (r->kind == TIMELINE)
		return r->failed <= is_type(r, STOP);
	return r->kind == HW_COUNTER ? r->value == (int)r->count : r->value >= 0;
}

static bool names_its_submitter(const struct record *r)
{
	if (r->kind == SW_COUNTER)
		return true;
	if (r->id == FREQUENCY_CHANGE)
		return !r->context && !r->seqno && !r->pid && !r->tgid && !r->comm[0];
	/* A search for each enqueue would go all the way back. */
	if (is_enqueue(r))
		return r->seqno && r->pid > 0 && r->tgid > 0;

	for (const struct record *earlier = r->previous; earlier; earlier = earlier->previous) {
		if (same_job(earlier, r))
			return earlier->pid == r->pid && earlier->tgid == r->tgid &&
			       !strcmp(earlier->comm, r->comm);
	}
	return r->seqno && r->pid > 0 && r->tgid > 0;
}

static bool starts_where_it_queued(const struct record *r)
{
	if (!is_type(r, START))
		return true;

	for (const struct record *earlier = r->previous; earlier; earlier = earlier->previous) {
		if (is_enqueue(earlier) && same_job(earlier, r))
			return !strncmp(earlier->reason, r->unit, strcspn(earlier->reason, "_"));
	}
	return true;
}

/* The last thing that the channel or unit of @r did before @from. */
static const struct record *last_on_channel(const struct record *r, const struct record *from)
{
	for (const struct record *earlier = from->previous; earlier; earlier = earlier->previous) {
		if (earlier->kind == TIMELINE && !strcmp(earlier->unit, r->unit) &&
		    !strcmp(earlier->dev, r->dev))
			return earlier;
	}
	return NULL;
}

static bool starts_and_stops_alternate(const struct record *r)
{
	const struct record *last;

	if (r->kind != TIMELINE || is_type(r, SINGLE))
		return true;

	last = last_on_channel(r, r);
	if (!last)
		return true;
	if (is_type(last, STOP) || is_type(r, START))
		return is_type(last, STOP) && is_type(r, START);

	return same_job(last, r) &&
	       (is_type(r, STOP) || is_type(r, RESUME) == is_type(last, SUSPEND));
}

static bool is_cache_counter(const struct record *r)
{
	return r->id < 15;
}

static bool counts_follow_their_stop(const struct record *r)
{
	const struct record *last;

	if (r->kind != HW_COUNTER || is_cache_counter(r))
		return true;

	last = last_on_channel(r, r);
	return !last || (is_type(last, STOP) && same_job(last, r));
}

static bool counts_cycles(const struct record *r)
{
	return r->kind == HW_COUNTER && !is_cache_counter(r) && r->source == !strcmp(r->unit, "gp");
}

static bool cycles_fit_the_run(const struct record *r)
{
	const struct record *stop, *start;
	unsigned int mhz = 0;

	if (!counts_cycles(r))
		return true;

	stop = last_on_channel(r, r);
	for (start = stop; start && !is_type(start, START);)
		start = last_on_channel(r, start);
	if (!start)
		return true;

	for (const struct record *during = start; during < r; during++) {
		if (during->mhz > mhz)
			mhz = during->mhz;
	}
	/* A quarter more, for a clock that is not quite what devfreq asked for. */
	return (r->count || stop->failed) &&
	       r->count <= (r->us - start->us + READ_SLACK_US) * (mhz + mhz / 4ULL);
}

const struct rule rules[] = {
	{ "names match ids", names_match_ids },
	{ "values make sense", values_make_sense },
	{ "a job's records name one submitter", names_its_submitter },
	{ "a job starts where it queued", starts_where_it_queued },
	{ "starts and stops alternate", starts_and_stops_alternate },
	{ "counts follow their stop", counts_follow_their_stop },
	{ "cycles fit the run", cycles_fit_the_run },
	{}
};

const struct record *find_breach(const struct trace *trace, const struct rule *rule)
{
	for (const struct record *record = trace->records; record->line; record++) {
		if (!rule->holds(record))
			return record;
	}
	return NULL;
}
