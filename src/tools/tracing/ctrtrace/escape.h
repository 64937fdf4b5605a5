/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CTRTRACE_ESCAPE_H
#define CTRTRACE_ESCAPE_H

#include <stdio.h>

#include "util.h"

/* Returns the width in characters. With no @out, it only measures. */
size_t put_plain(FILE *out, struct text text);
void put_json(FILE *out, struct text text);
void put_csv(FILE *out, struct text text);

#endif
