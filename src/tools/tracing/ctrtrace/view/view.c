// SPDX-License-Identifier: GPL-2.0

#include <stdint.h>

#include "view/view.h"
#include "write/export.h"
#include "write/pretty.h"

void view_print(FILE *out, const struct table *table, const struct trace *trace,
		enum format format)
{
	if (format == FORMAT_JSON)
		print_json(out, table, missing_records(&trace->missing), &trace->warnings);
	else if (format == FORMAT_CSV)
		print_csv(out, table);
	else
		print_table(out, table, SIZE_MAX);
}
