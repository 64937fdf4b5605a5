/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CTRTRACE_LAYOUT_H
#define CTRTRACE_LAYOUT_H

#include "columns.h"
#include "record.h"

/**
 * struct layout - which column each slot of one CPU's records belongs to
 * @column: by slot; -1 for none
 * @mapped: the slots for which @column is set
 * @taken: the columns that they went to
 * @stated: the slots of which the trace has said whether they are counted
 * @counted: those of them that are
 * @number: the events' numbers, from a configuration that has no names
 */
struct layout {
	int column[NR_SLOTS];
	u32 mapped;
	u32 taken;
	u32 stated;
	u32 counted;
	u32 number[NR_CTRS];
};

struct trace;

void layout_name(struct layout *layout, struct columns *columns, struct text names);
void layout_configure(struct layout *layout, struct columns *columns, const struct record *config);
void layout_count(struct layout *layout, struct trace *trace, const struct slice_record *slice,
		  struct counts *counts);

#endif
