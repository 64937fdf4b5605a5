/* SPDX-License-Identifier: GPL-2.0 */
/* Each region's slow passes, as a table or JSON. */
#ifndef CTRTRACE_VIEW_EXPLAIN_SLOW_H
#define CTRTRACE_VIEW_EXPLAIN_SLOW_H

#include <stdio.h>

#include "model/clusters.h"
#include "model/passes/passes.h"
#include "view/explain/ranking.h"

/**
 * struct slow_passes - the regions, with the one that lost most time first
 * @passes: all their passes; the user sets this and the next two
 * @options: which of them are slow
 * @clusters: the CPUs' clusters, if known
 * @rankings: the regions
 * @nr: their number
 */
struct slow_passes {
	struct passes *passes;
	const struct explain_options *options;
	const struct clusters *clusters;
	struct ranking *rankings;
	size_t nr;
};

/* Once the trace has ended. */
void slow_find(struct slow_passes *slow);
void slow_print_table(FILE *out, const struct slow_passes *slow);
/* The member "regions" of a JSON object. */
void slow_print_json(FILE *out, const struct slow_passes *slow);

#endif
