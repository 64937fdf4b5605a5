// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "view/code/naming.h"

/* A function is worth naming if it has this share of the growth. */
#define LEAST_SHARE		(1.0 / 3)
/* With less than this, the answer says that there is more. */
#define LEAST_FULL_SHARE	0.6
/* One has all the growth of its callers if it has this share of theirs. */
#define WHOLE_SHARE		0.85
/* Two are as rare in the usual passes if they differ by no more than this. */
#define SAME_RARITY		1.25
/* So many samples of a caller show that it does not usually make a call. */
#define LEAST_CALLER_SAMPLES	8

/* @grown has the growth of each function that is worth naming. */
struct search {
	const struct code_question *question;
	struct map grown;
};

static double growth_of(const struct search *search, const struct stack *stack)
{
	const double *ns = map_find(&search->grown, stack->function->key, 0);

	return ns ? *ns : 0;
}

static void find_grown(struct search *search, double ns)
{
	const struct bag *slow = search->question->slow, *usual = search->question->usual;

	for (size_t i = 0; i < slow->functions.nr; i++) {
		const struct function_weight *now = slow->functions.entries[i].value;
		u64 usual_ns = bag_function(usual, now->function).total.ns;
		double growth = bag_growth(slow, now->total.ns, usual, usual_ns);

		if (growth >= ns * LEAST_SHARE &&
		    bag_is_clearly_more(slow, now->total, usual, usual_ns))
			*(double *)map_get(&search->grown, now->function->key, 0, sizeof(growth)) =
				growth;
	}
}

static bool is_called_by_itself(const struct stack *stack)
{
	for (const struct stack *at = stack->caller; at; at = at->caller)
		if (at->function == stack->function)
			return true;
	return false;
}

/* The one that goes through most of the growth; of those, the most frequent. */
static const struct stack *find_typical(const struct search *search)
{
	const struct bag *slow = search->question->slow;
	const struct stack_weight *best = NULL;
	double most = 0;

	for (size_t i = 0; i < slow->stacks.nr; i++) {
		const struct stack_weight *one = bag_stack(slow, i);
		double sum = 0;

		for (const struct stack *at = one->stack; at; at = at->caller)
			if (growth_of(search, at) && !is_called_by_itself(at))
				sum += growth_of(search, at);
		if (sum > most || (best && sum == most && one->weight.ns > best->weight.ns)) {
			most = sum;
			best = one;
		}
	}
	return best ? best->stack : NULL;
}

static bool is_own(const struct stack *stack)
{
	return stack->function->name && !stack->function->roles;
}

/* What it has in the passes that were not slow. */
static struct weight usual_weight(const struct search *search, const struct stack *stack)
{
	struct weight usual = bag_function(search->question->usual, stack->function).total;
	struct weight common = bag_function(search->question->common, stack->function).total;

	return (struct weight){ usual.nr + common.nr, usual.ns + common.ns };
}

/*
 * Of the program's own functions that have the growth, the one that is rarest in the usual
 * passes is where this one parts from them. A helper that they call too is not.
 */
static const struct stack *find_core(const struct search *search, const struct stack *stack)
{
	double most = 0, rarest = INFINITY;
	const struct stack *at;

	for (at = stack; at; at = at->caller)
		if (is_own(at))
			most = fmax(most, growth_of(search, at));
	if (!most)
		return NULL;
	for (at = stack; at; at = at->caller)
		if (is_own(at) && growth_of(search, at) >= most * WHOLE_SHARE)
			rarest = fmin(rarest, usual_weight(search, at).ns);
	for (at = stack; at; at = at->caller)
		if (is_own(at) && growth_of(search, at) >= most * WHOLE_SHARE &&
		    usual_weight(search, at).ns <= rarest * SAME_RARITY)
			break;
	return at;
}

/* With few usual samples, every caller seems new, and only the nearest is worth a word. */
static const struct stack *find_entry(const struct search *search, const struct named_code *code)
{
	double rarity = usual_weight(search, code->core).ns * SAME_RARITY;
	const struct stack *nearest = NULL, *outermost = NULL, *at;

	for (at = code->core->caller; at; at = at->caller) {
		if (!is_own(at) || at->function == code->core->function)
			continue;
		if (!growth_of(search, at) || usual_weight(search, at).ns > rarity)
			break;
		nearest = nearest ?: at;
		outermost = at;
	}
	if (at && usual_weight(search, at).nr >= LEAST_CALLER_SAMPLES)
		return outermost;
	return code->below ? NULL : nearest;
}

/* The runtime's functions that start a thread have all of its growth, and explain none. */
static const struct stack *find_below(const struct search *search, const struct named_code *code)
{
	bool calls_own = false;

	for (const struct stack *at = code->stack; at != code->core; at = at->caller) {
		calls_own |= is_own(at);
		if (!(at->function->roles & ROLE_KERNEL) && growth_of(search, at) &&
		    (!code->core || at->function != code->core->function) &&
		    (!at->function->roles || (at->function->name && (code->core || !calls_own))))
			return at;
	}
	return NULL;
}

/* The outermost that names a kind of stall, or else the innermost that is no plumbing. */
static const struct stack *find_kernel(const struct search *search, const struct stack *stack)
{
	const struct stack *found = NULL;

	for (; stack && (stack->function->roles & ROLE_KERNEL); stack = stack->caller) {
		u32 roles = stack->function->roles;

		if (roles & ROLE_SCHEDULER)
			found = NULL;
		if ((!search || growth_of(search, stack)) &&
		    ((roles & ROLE_STALL) || (!found && !(roles & ROLE_PLUMBING))))
			found = stack;
	}
	return found;
}

struct named_code name_running(const struct code_question *question)
{
	const struct bag *slow = question->slow, *usual = question->usual;
	double ns = fmax(bag_growth(slow, slow->all.ns, usual, usual->all.ns), question->ns / 2);
	struct search search = { question };
	struct named_code code = {};
	const struct stack *named;

	find_grown(&search, ns);
	code.stack = find_typical(&search);
	if (code.stack) {
		code.core = find_core(&search, code.stack);
		code.below = find_below(&search, &code);
		code.kernel = find_kernel(&search, code.stack);
	}
	if (code.core)
		code.entry = find_entry(&search, &code);
	if (!code.core && code.below && code.below->function->name) {
		code.core = code.below;
		code.below = NULL;
	}

	named = code.core ?: code.below ?: code.kernel;
	code.is_partial = named && growth_of(&search, named) < ns * LEAST_FULL_SHARE;
	map_clear(&search.grown);
	return named ? code : (struct named_code){};
}

/* A sleep is in the program's own function, and not in the library's that made the call. */
static struct named_code name_sleep(const struct stack *stack)
{
	struct named_code code = { stack, .kernel = find_kernel(NULL, stack) };

	while (stack && stack->function->roles)
		stack = stack->caller;
	if (stack && !stack->function->name)
		code.below = stack;
	while (stack && !is_own(stack))
		stack = stack->caller;
	code.core = stack;
	return code;
}

/* The sleeps in one function of the program; @heaviest is the stack with most of their time. */
struct sleep_site_weight {
	u64 ns;
	u64 usual_ns;
	const struct stack_weight *heaviest;
};

static struct sleep_site_weight *site_of(struct map *sites, const struct stack *stack)
{
	struct named_code code = name_sleep(stack);
	const struct stack *site = code.below ?: code.core ?: code.kernel ?: stack;

	return map_get(sites, site->function->key, site->frame->offset,
		       sizeof(struct sleep_site_weight));
}

struct named_code name_waiting(const struct code_question *question)
{
	const struct bag *slow = question->slow, *usual = question->usual;
	double all = bag_growth(slow, slow->all.ns, usual, usual->all.ns);
	double most = question->ns * LEAST_SHARE;
	struct named_code code = {};
	struct map sites = {};

	for (size_t i = 0; i < slow->stacks.nr; i++) {
		const struct stack_weight *one = bag_stack(slow, i);
		struct sleep_site_weight *site = site_of(&sites, one->stack);

		site->ns += one->weight.ns;
		if (!site->heaviest || one->weight.ns > site->heaviest->weight.ns)
			site->heaviest = one;
	}
	for (size_t i = 0; i < usual->stacks.nr; i++)
		site_of(&sites, bag_stack(usual, i)->stack)->usual_ns +=
			bag_stack(usual, i)->weight.ns;

	for (size_t i = 0; i < sites.nr; i++) {
		const struct sleep_site_weight *site = sites.entries[i].value;
		double growth = bag_growth(slow, site->ns, usual, site->usual_ns);

		if (site->heaviest && growth > most) {
			most = growth;
			code = name_sleep(site->heaviest->stack);
			code.is_partial = growth < all * LEAST_FULL_SHARE;
		}
	}
	map_clear(&sites);
	return code;
}
