// SPDX-License-Identifier: GPL-2.0

#include "view/counts.h"

static struct cell get_count(const struct field *field, const void *row)
{
	const struct counts *counts = row;
	struct cell cell = {};

	if (counts->counted & field->columns->proven & BIT(field->index)) {
		cell = number_cell(counts->value[field->index]);
		cell.partial = counts->missed & BIT(field->index);
	}
	return cell;
}

static struct cell get_ipc(const struct field *field, const void *row)
{
	struct cell cell = {};

	if (counts_ipc(row, field->columns, &cell.ratio))
		cell.type = CELL_RATIO;
	return cell;
}

static struct cell get_mpki(const struct field *field, const void *row)
{
	struct cell cell = {};

	if (counts_mpki(row, field->columns, field->index, &cell.ratio))
		cell.type = CELL_RATIO;
	return cell;
}

void table_add_counts(struct table *table, const struct columns *columns, int first)
{
	for (int i = first; i < columns->nr; i++) {
		table_add_field(table, (struct field){
			.group = "counts", .key = columns->at[i].name,
			.get = get_count, .columns = columns, .index = i,
		});
	}
}

void table_add_slices(struct table *table, const struct columns *columns)
{
	table_add_field(table, (struct field){
		.key = "slices", .get = get_member, .index = offsetof(struct counts, slices),
	});
	table_add_field(table, (struct field){
		.key = "ns", .title = "time", .flags = FIELD_TIME,
		.get = get_count, .columns = columns, .index = COLUMN_NS,
	});
	table_add_counts(table, columns, COLUMN_CYCLES);
	table_add_field(table, (struct field){
		.key = "ipc", .title = "IPC", .get = get_ipc, .columns = columns,
	});

	for (int i = COLUMN_CYCLES; i < columns->nr; i++) {
		if (columns->at[i].kind != KIND_MISSES)
			continue;
		table_add_field(table, (struct field){
			.group = "mpki", .key = columns->at[i].name,
			.get = get_mpki, .columns = columns, .index = i,
		});
	}
	table->default_sort = "cycles";
}
