// SPDX-License-Identifier: GPL-2.0
/* The list of views, and what is done with any view's table. */

#include <stdint.h>

#include "view.h"

extern const struct view *__start_views[] __weak, *__stop_views[] __weak;

const struct view *view_find(struct text name)
{
	for (const struct view **view = __start_views; view < __stop_views; view++)
		if (text_is(name, (*view)->name))
			return *view;
	return NULL;
}

const char *view_list_names(void)
{
	static char list[128];
	size_t len = 0;

	for (const struct view **view = __start_views; view < __stop_views; view++)
		len += snprintf(list + len, sizeof(list) - len, "%s%s", len ? ", " : "",
				(*view)->name);
	return list;
}

const struct field *view_sort(struct table *table, const char *name)
{
	const struct field *field = table_find(table, table->default_sort);
	const struct field *chosen = name ? table_find(table, name) : NULL;

	table_sort(table, field);
	if (chosen)
		table_sort(table, chosen);
	return chosen ?: field;
}

void view_print(FILE *out, const struct table *table, const struct trace *trace,
		enum format format)
{
	if (format == FORMAT_JSON)
		print_json(out, table, trace);
	else if (format == FORMAT_CSV)
		print_csv(out, table);
	else
		print_table(out, table, SIZE_MAX);
}
