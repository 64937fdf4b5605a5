// SPDX-License-Identifier: GPL-2.0

#include "base/alloc.h"
#include "base/escape.h"
#include "write/pretty.h"

/* A longer name pushes its own row aside, and not every other. */
#define MAX_WIDTH	40
#define BUFFER_SIZE	192

struct heading {
	const struct field *field;
	size_t width;
	bool left;
};

struct sheet {
	FILE *out;
	struct heading *headings;
	size_t nr;
	bool marked;
};

static char *put_thousands(char *buffer, u64 number)
{
	if (number < 1000)
		return buffer + sprintf(buffer, "%llu", number);
	buffer = put_thousands(buffer, number / 1000);
	return buffer + sprintf(buffer, ",%03llu", number % 1000);
}

static struct text format_cell(const struct field *field, struct cell cell, char *buffer)
{
	if (cell.type == CELL_TEXT)
		return cell.text;

	if (cell.type == CELL_NULL)
		strcpy(buffer, "-");
	else if (cell.type == CELL_RATIO)
		snprintf(buffer, BUFFER_SIZE, "%.2f", cell.ratio);
	else if (field->flags & FIELD_KEY)
		sprintf(buffer, "%llu", cell.number);
	else if (field->flags & FIELD_TIME)
		sprintf(put_thousands(buffer, cell.number / NSEC_PER_MSEC), ".%03llu",
			cell.number / 1000 % 1000);
	else
		put_thousands(buffer, cell.number);
	return text_of(buffer);
}

static struct text format_title(const struct field *field, char *buffer)
{
	snprintf(buffer, BUFFER_SIZE, "%s%s", field->title ?: field->name,
		 field->flags & FIELD_TIME ? "/ms" : "");
	return text_of(buffer);
}

static void measure(struct sheet *sheet, struct heading *heading, const struct rows *rows,
		    size_t max_rows)
{
	char buffer[BUFFER_SIZE];

	for (size_t i = 0; i < rows->nr && i < max_rows; i++) {
		struct cell cell = heading->field->get(heading->field, rows->at[i]);
		size_t width = put_plain(NULL, format_cell(heading->field, cell, buffer));

		if (width > MAX_WIDTH)
			width = MAX_WIDTH;
		if (width > heading->width)
			heading->width = width;
		heading->left |= cell.type == CELL_TEXT;
		sheet->marked |= cell.partial;
	}
}

static void lay_out(struct sheet *sheet, const struct table *table, size_t max_rows)
{
	char buffer[BUFFER_SIZE];

	sheet->headings = zalloc(table->nr_fields * sizeof(*sheet->headings));
	for (size_t i = 0; i < table->nr_fields; i++) {
		struct heading *heading = &sheet->headings[sheet->nr];

		if (!table_shows(table, &table->fields[i]))
			continue;
		heading->field = &table->fields[i];
		heading->width = put_plain(NULL, format_title(heading->field, buffer));
		measure(sheet, heading, &table->rows, max_rows);
		measure(sheet, heading, &table->idle, max_rows);
		sheet->nr++;
	}
}

static void put_padded(const struct sheet *sheet, size_t i, struct text text, bool partial)
{
	const struct heading *heading = &sheet->headings[i];
	size_t width = put_plain(NULL, text);
	int padding = width < heading->width ? heading->width - width : 0;

	fprintf(sheet->out, "%*s", heading->left ? 0 : padding, "");
	put_plain(sheet->out, text);
	if (partial)
		putc('*', sheet->out);
	if (i + 1 == sheet->nr)
		putc('\n', sheet->out);
	else
		fprintf(sheet->out, "%*s", 2 + (heading->left ? padding : 0) - partial, "");
}

static void put_rows(const struct sheet *sheet, const struct rows *rows, size_t max_rows)
{
	char buffer[BUFFER_SIZE];

	for (size_t row = 0; row < rows->nr && row < max_rows; row++) {
		for (size_t i = 0; i < sheet->nr; i++) {
			const struct field *field = sheet->headings[i].field;
			struct cell cell = field->get(field, rows->at[row]);

			put_padded(sheet, i, format_cell(field, cell, buffer), cell.partial);
		}
	}
}

static void put_uncounted(FILE *out, const struct table *table)
{
	bool any = false;

	for (size_t i = 0; i < table->nr_fields; i++) {
		const struct field *field = &table->fields[i];

		if (!field->group || strcmp(field->group, "counts") || table_shows(table, field))
			continue;
		fputs(any ? ", " : "Not counted: ", out);
		put_plain(out, text_of(field->name));
		any = true;
	}
	if (any)
		putc('\n', out);
}

void print_table(FILE *out, const struct table *table, size_t max_rows)
{
	struct sheet sheet = { .out = out };
	char buffer[BUFFER_SIZE];

	if (!table->rows.nr && !table->idle.nr) {
		fputs("Nothing to show.\n", out);
		return;
	}

	lay_out(&sheet, table, max_rows);
	for (size_t i = 0; i < sheet.nr; i++)
		put_padded(&sheet, i, format_title(sheet.headings[i].field, buffer), false);
	put_rows(&sheet, &table->rows, max_rows);
	if (table->idle.nr) {
		fputs("Idle:\n", out);
		put_rows(&sheet, &table->idle, max_rows);
	}
	if (sheet.marked)
		fputs("* Known for only a part of what the row covers.\n", out);
	put_uncounted(out, table);
	release(sheet.headings);
}
