// SPDX-License-Identifier: GPL-2.0

#include <stdint.h>
#include <stdlib.h>

#include "model/loops/survey.h"
#include "model/passes/name.h"
#include "view/causes/profile.h"
#include "view/explain/slow.h"

/* A series whose usual pass sleeps for this share, with nobody at work for it, is waiting. */
#define LEAST_IDLE_SHARE	0.9

/* How many slow passes are remembered, to find the series that lie inside them. */
#define MAX_OUTER		1024
#define MAX_OUTER_OF_SERIES	128
#define MAX_RIVALS		20

struct outer_passes {
	const struct slow_pass *at[MAX_OUTER];
	size_t nr;
};

static struct ranking *end_of(const struct slow_passes *slow)
{
	return slow->rankings + slow->nr;
}

static u64 hash_of(const struct text *name)
{
	return name ? text_hash(*name) : 0;
}

/* Pids differ from run to run. With no @exact, any process and thread will do. */
static u64 owner_key(const struct series *series, bool exact)
{
	return exact ? hash_of(series->process) * GOLDEN_RATIO + hash_of(series->kind) + 1 : 0;
}

/* Of the series that go by the same names, the longest stands for all. */
static void index_baseline(struct map *usuals, const struct passes *baseline)
{
	for (size_t i = 0; i < 2 * baseline->series.nr; i++) {
		const struct series *series = baseline->series.entries[i / 2].value;
		struct usual *usual;

		if (!series->nr)
			continue;
		usual = map_get(usuals, hash_of(series->name), owner_key(series, i % 2),
				sizeof(*usual));
		if (!usual->series || series->nr > usual->series->nr)
			usual_find(usual, series, &baseline->store, 0);
	}
}

static const struct usual *find_baseline(const struct map *usuals, const struct series *series)
{
	u64 name = hash_of(series->name);
	const struct usual *usual = map_find(usuals, name, owner_key(series, true));

	usual = usual ?: map_find(usuals, name, owner_key(series, false));
	return usual && usual->nr ? usual : NULL;
}

/* "stage-2" stands for any number at the end only if that has turned out to be an id. */
static const struct text *find_exact_name(const struct map *all, const char *wanted)
{
	for (size_t i = 0; wanted && i < all->nr; i++) {
		const struct series *series = all->entries[i].value;

		if (series->nr && text_is(*series->name, wanted))
			return series->name;
	}
	return NULL;
}

static struct criteria criteria_for(const struct slow_passes *slow, const struct series *series)
{
	const struct explain_options *options = slow->options;
	const struct pass_limit *when = &slow->passes->threads->trace->when;
	struct criteria criteria = {
		options->has_limit, options->limit, options->period, !!options->region,
	};

	if (!options->has_limit && !options->period && when->region.len &&
	    name_matches(when->region, *series->spelling->example)) {
		criteria.has_limit = true;
		criteria.limit = when->ns;
	}
	if (series->source == PASS_ANDROID && !criteria.has_limit && !criteria.period)
		criteria.frames = &slow->passes->frames;
	return criteria;
}

/* Other passes can still be named as culprits. */
static bool is_chosen(const struct slow_passes *slow, const struct series *series)
{
	const struct explain_options *options = slow->options;
	const struct loop_options *loops = &slow->passes->threads->trace->loops;

	if (series->source == PASS_FUNCTION || series->source == PASS_FRAME)
		for (size_t i = 0; i < options->nr_probed; i++)
			if (name_matches(text_of(options->probed[i]), *series->name))
				return true;
	if (loops->call && loops->is_asked && !options->region)
		return series->source == PASS_LOOP;
	return !options->nr_probed;
}

static void rank_all(struct slow_passes *slow)
{
	const struct map *all = &slow->passes->series;
	const struct text *only = find_exact_name(all, slow->options->region);
	struct map usuals = {};

	slow->rankings = zalloc(all->nr * sizeof(*slow->rankings));
	if (slow->baseline)
		index_baseline(&usuals, slow->baseline);
	for (size_t i = 0; i < all->nr; i++) {
		struct series *series = all->entries[i].value;
		struct criteria criteria;

		if (!series->nr || (only && series->name != only) || !is_chosen(slow, series))
			continue;
		criteria = criteria_for(slow, series);
		criteria.baseline = find_baseline(&usuals, series);
		ranking_make(&slow->rankings[slow->nr++], series, &slow->passes->store, &criteria);
	}
	map_clear(&usuals);
}

static bool is_waiting(const struct ranking *ranking, const struct trace *trace)
{
	double idle_ns = 0, ns = 0;
	struct profile usual;

	profile_of_usual(&usual, &ranking->usual, &trace->columns);
	for (u32 i = 0; i < usual.nr; i++)
		idle_ns += reason_is_idle(usual.amounts[i].key) ? usual.amounts[i].ns : 0;
	for (int kind = 0; kind < NR_TIMES; kind++)
		ns += usual.time[kind];
	return ns && idle_ns >= ns * LEAST_IDLE_SHARE;
}

/*
 * The whole time of the slow passes, so that an outer region comes before its inner ones. Of two
 * loops that have lost the same time, the one that is in no doubt tells it better.
 */
static u64 weight_of(const struct ranking *ranking)
{
	return (ranking->excess + ranking->nr_slow * ranking->usual.ns) /
	       (ranking->is_uncertain ? 2 : 1);
}

static u64 busy_ns(const struct ranking *ranking)
{
	return ranking->series->nr * ranking->median;
}

static int compare_rankings(const void *left, const void *right)
{
	const struct ranking *a = left, *b = right;
	u64 first = a->series->passes->begin, second = b->series->passes->begin;

	if (!a->series->nr != !b->series->nr)
		return a->series->nr ? -1 : 1;
	if (a->standing != b->standing)
		return a->standing < b->standing ? -1 : 1;
	if (weight_of(a) != weight_of(b))
		return weight_of(a) > weight_of(b) ? -1 : 1;
	if (a->nr_slow != b->nr_slow)
		return a->nr_slow > b->nr_slow ? -1 : 1;
	if (a->standing == STANDING_FINE_LOOP && busy_ns(a) != busy_ns(b))
		return busy_ns(a) > busy_ns(b) ? -1 : 1;
	if (a->max != b->max)
		return a->max > b->max ? -1 : 1;
	return (first > second) - (first < second);
}

static bool is_inside(const struct kept_pass *inner, const struct outer_passes *outers)
{
	for (size_t i = 0; i < outers->nr && inner->actor->kind == ACTOR_THREAD; i++) {
		const struct kept_pass *outer = outers->at[i]->kept;

		if (outer->actor == inner->actor &&
		    outer->begin - outers->at[i]->late_ns <= inner->begin &&
		    inner->begin + inner->wall <= outer->begin + outer->wall)
			return true;
	}
	return false;
}

static void add_outer(struct outer_passes *outers, const struct ranking *ranking)
{
	for (size_t i = 0; i < ranking->nr_slow && i < MAX_OUTER_OF_SERIES; i++)
		if (outers->nr < MAX_OUTER)
			outers->at[outers->nr++] = &ranking->slow[i];
}

static bool are_slowest_inside(const struct ranking *ranking, const struct outer_passes *outers)
{
	for (size_t i = 0; i < ranking->nr_slow && i < DEFAULT_SHOWN; i++)
		if (!is_inside(ranking->slow[i].kept, outers))
			return false;
	return ranking->nr_slow;
}

/* An inner region may have a few more slow passes than the one around it, and so weigh more. */
static bool is_inside_rival(const struct slow_passes *slow, const struct ranking *ranking)
{
	for (const struct ranking *rival = ranking + 1;
	     rival < end_of(slow) && rival - slow->rankings < MAX_RIVALS; rival++) {
		struct outer_passes outers = {};

		if (rival->standing != ranking->standing || rival->max <= ranking->max ||
		    2 * weight_of(rival) < weight_of(ranking))
			continue;
		add_outer(&outers, rival);
		if (are_slowest_inside(ranking, &outers))
			return true;
	}
	return false;
}

/* A slow frame makes its inner regions slow too, and its own findings say why. */
static void find_inner(struct slow_passes *slow)
{
	struct outer_passes outers = {};

	for (struct ranking *ranking = slow->rankings; ranking < end_of(slow); ranking++) {
		/* A marker says more than the turn that it is in. */
		if (ranking->series->source == PASS_LOOP)
			continue;
		if (ranking->series->source != PASS_ANDROID &&
		    (are_slowest_inside(ranking, &outers) || is_inside_rival(slow, ranking)))
			ranking->standing = STANDING_INSIDE;
		else
			add_outer(&outers, ranking);
	}
}

static void find_namesakes(struct slow_passes *slow)
{
	struct map firsts = {};

	for (struct ranking *ranking = slow->rankings; ranking < end_of(slow); ranking++) {
		const struct series *series = ranking->series;
		struct ranking **first = map_get(&firsts, (uintptr_t)series->name,
						 owner_key(series, true), sizeof(*first));

		if (*first) {
			(*first)->has_namesake = true;
			ranking->has_namesake = true;
		}
		*first = ranking;
	}
	map_clear(&firsts);
}

static bool has_late_frames(const struct ranking *ranking)
{
	const struct deadlines *deadlines = &ranking->deadlines;

	return deadlines->frames &&
	       (ranking->nr_slow ||
		deadlines_count_blamed(deadlines, ranking->series, BLAMED_SURFACEFLINGER) ||
		deadlines_count_blamed(deadlines, ranking->series, BLAMED_DISPLAY));
}

static void find_standing(struct ranking *ranking, const struct trace *trace)
{
	bool is_loop = ranking->series->source == PASS_LOOP;

	ranking->is_uncertain = is_loop && trace->loops.survey &&
				survey_loop(trace->loops.survey, ranking->series->task).doubt;
	if (has_late_frames(ranking))
		ranking->standing = STANDING_MISSED;
	else if (!ranking->nr_slow)
		ranking->standing = is_loop ? STANDING_FINE_LOOP : STANDING_FINE;
	else if (is_waiting(ranking, trace))
		ranking->standing = STANDING_WAITING;
	else if (is_loop)
		ranking->standing = STANDING_SLOW_LOOP;
	else
		ranking->standing = ranking->deadline ? STANDING_MISSED : STANDING_SLOW;
}

/* Most threads have a loop. Those with nothing slow are told of only if there is nothing else. */
static void hide_fine_loops(struct slow_passes *slow)
{
	if (slow->options->shown == SIZE_MAX || slow->passes->threads->trace->loops.is_asked ||
	    slow->rankings->standing == STANDING_FINE_LOOP)
		return;
	for (; slow->nr && end_of(slow)[-1].standing == STANDING_FINE_LOOP; slow->nr--)
		slow->nr_hidden++;
}

void slow_find(struct slow_passes *slow)
{
	slow->evidence = zalloc(sizeof(*slow->evidence));
	slow->evidence->passes = slow->passes;
	rank_all(slow);
	if (!slow->nr)
		return;
	for (struct ranking *ranking = slow->rankings; ranking < end_of(slow); ranking++) {
		slow->nr_hidden += !ranking->series->nr;
		find_standing(ranking, slow->passes->threads->trace);
	}
	qsort(slow->rankings, slow->nr, sizeof(*slow->rankings), compare_rankings);
	slow->nr -= slow->nr_hidden;
	if (!slow->options->has_limit || slow->options->limit)
		find_inner(slow);
	qsort(slow->rankings, slow->nr, sizeof(*slow->rankings), compare_rankings);
	find_namesakes(slow);
	hide_fine_loops(slow);
}

static void warn_of_dropped(const struct slow_passes *slow, struct trace *trace)
{
	const struct kept_pass *example = NULL;
	struct pass_head head;
	size_t nr = 0;

	for (size_t i = 0; i < slow->nr + slow->nr_hidden; i++) {
		const struct ranking *ranking = &slow->rankings[i];

		nr += ranking->nr_unended;
		if (ranking->nr_unended && (!example || ranking->unended.begin < example->begin))
			example = &ranking->unended;
	}
	if (!example)
		return;
	head = store_head(example);
	warn_of_unended(&trace->warnings, nr,
			ids_restore(&slow->passes->ids, head.spelling, head.ids),
			example->actor->pid);
}

void slow_warn(const struct slow_passes *slow)
{
	struct trace *trace = slow->passes->threads->trace;
	size_t nr_excused = 0, nr_new = 0, nr_periodic = 0;
	const struct text *new = NULL;

	warn_of_dropped(slow, trace);
	for (struct ranking *ranking = slow->rankings; ranking < end_of(slow); ranking++) {
		nr_excused = ranking->nr_excused > nr_excused ? ranking->nr_excused : nr_excused;
		nr_periodic += ranking->has_period;
		if (slow->baseline && ranking->usual.kind != USUAL_BASELINE && !nr_new++)
			new = ranking->series->name;
	}
	if (nr_excused)
		trace_warn(trace, "ctrtrace itself held up %zu pass%s; that time is not called slow",
			   nr_excused, nr_excused == 1 ? "" : "es");
	if (new)
		trace_warn(trace,
			   "the baseline lacks %zu region%s, such as '%.64s', whose usual pass is from this trace",
			   nr_new, plural(nr_new), new->s);
	if (slow->options->period && slow->nr && !nr_periodic)
		trace_warn(trace,
			   "no region's passes come as often as --period says; --region applies it anyway");
}
