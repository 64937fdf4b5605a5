/* SPDX-License-Identifier: GPL-2.0 */
/* A table for people. */
#ifndef CTRTRACE_WRITE_PRETTY_H
#define CTRTRACE_WRITE_PRETTY_H

#include <stdio.h>

#include "write/table.h"

void print_table(FILE *out, const struct table *table, size_t max_rows);

#endif
