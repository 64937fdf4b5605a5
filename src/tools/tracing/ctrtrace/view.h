/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CTRTRACE_VIEW_H
#define CTRTRACE_VIEW_H

#include "options.h"
#include "table.h"

/* The events that a view is made from. */
enum source {
	SOURCE_SLICES	= BIT(0),
	SOURCE_MARKERS	= BIT(1),
	SOURCE_GPU	= BIT(2),
};

/**
 * struct view - one answer to --by
 * @name: the answer
 * @variant: tells apart the views that share their functions
 * @source: what a trace must have for it
 * @splits: it can keep CPUs or clusters apart
 * @start: begins to listen to the trace; returns the state for the others
 * @tabulate: gives what it has heard, once
 * @free: frees the state after that. Views that have it suit top: they are
 *	  deaf once tabulated, and need nothing from before they started.
 */
struct view {
	const char *name;
	int variant;
	enum source source;
	bool splits;
	void *(*start)(struct trace *trace, const struct options *options);
	void (*tabulate)(void *state, struct table *table);
	void (*free)(void *state);
};

#define REGISTER_VIEW(v) \
	static const struct view *registered_##v __section("views") = &(v)

const struct view *view_find(struct text name);
const char *view_list_names(void);

/* Returns what it sorted by, which is the default if the table has no @name. */
const struct field *view_sort(struct table *table, const char *name);
void view_print(FILE *out, const struct table *table, const struct trace *trace,
		enum format format);

#endif
