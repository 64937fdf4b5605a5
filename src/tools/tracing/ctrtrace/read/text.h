/* SPDX-License-Identifier: GPL-2.0 */
/* Reads a trace that was saved as text, among whatever else the file holds. */
#ifndef CTRTRACE_READ_TEXT_H
#define CTRTRACE_READ_TEXT_H

#include "model/trace.h"
#include "read/lines.h"

void read_text(struct trace *trace, struct lines *lines);

#endif
