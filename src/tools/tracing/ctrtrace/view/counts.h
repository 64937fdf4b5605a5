/* SPDX-License-Identifier: GPL-2.0 */
/* The fields that every view of counts has, for rows that begin with a struct counts. */
#ifndef CTRTRACE_VIEW_COUNTS_H
#define CTRTRACE_VIEW_COUNTS_H

#include "model/columns.h"
#include "write/table.h"

void table_add_counts(struct table *table, const struct columns *columns, int first);
void table_add_slices(struct table *table, const struct columns *columns);
/* Like get_member(), but marked if the row lacks slices. */
struct cell get_sum(const struct field *field, const void *row);

#endif
