/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What every trace must obey, whichever GPU ran whichever jobs. It may begin
 * and end in the middle of a job, but must have no gap.
 */
#ifndef MALI_TRACE_RULES_H
#define MALI_TRACE_RULES_H

#include "trace.h"

struct rule {
	const char *name;
	bool (*holds)(const struct record *record);
};

/* Ends with an empty rule. */
extern const struct rule rules[];

/* Returns the first record that breaks @rule, or NULL. */
const struct record *find_breach(const struct trace *trace, const struct rule *rule);

#endif
