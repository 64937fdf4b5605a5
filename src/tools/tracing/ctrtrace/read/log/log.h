/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The way into a trace whose source is pmu_trace:log.
 */
#ifndef CTRTRACE_READ_LOG_LOG_H
#define CTRTRACE_READ_LOG_LOG_H

#include "model/trace.h"
#include "read/dathead.h"

struct log;

struct log *log_open(struct trace *trace);
/* For a saved log: its byte order, and where to look ahead. */
void log_set_file(struct log *log, struct dat_head *head, const struct dat_buffer *buffer);

/* Takes the place of trace_put(), for every record. */
void log_put(struct log *log, const struct record *record);
/* Hands on the rest, and finds what each CPU lacks at its end. */
void log_close(struct log *log);

#endif
