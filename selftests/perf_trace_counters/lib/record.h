/* SPDX-License-Identifier: GPL-2.0 */
/* The events' records, decoded as each event's "format" file says. */
#ifndef SELFTESTS_RECORD_H
#define SELFTESTS_RECORD_H

#include "tracer.h"

enum kind { SLICE, MARKER, CFG, LOG, NR_KINDS };

/* Numbers are all wide and signed, so that tests can subtract and compare them. */
struct record {
	enum kind kind;
	int cpu;
	__s64 time;
	int order;		/* in which it was read */
	int bytes;		/* of ring buffer */
	pid_t writer;

	__s64 column[NR_COLUMNS];
	__s64 counted;
	char *string;		/* prev_comm, user_string or names */

	pid_t old_pid, new_pid, prev_pid, prev_tgid;
	__s64 cyc, inst, ns;
	int cfg_cpu;
};

struct trace {
	struct record *records;
	int count;
	bool wrapped;
	struct batch *batches, *last_batch;
};

#define for_each_of_kind(record, trace, kind) \
	for (int at = 0; step_record(&(record), trace, kind, &at);)
#define for_each_record(record, trace) for_each_of_kind(record, trace, NR_KINDS)

bool step_record(const struct record **record, const struct trace *trace, enum kind kind, int *at);

struct field {
	int offset;
	int size;
	int is_signed;
};

const char *event_name(enum kind kind);
/* A file of the event's, relative to an instance. */
char *event_file(enum kind kind, const char *name);
char *event_format(enum kind kind);
int event_id(enum kind kind);
struct field find_field(const char *format, const char *name);

struct record *append_record(struct trace *trace);
bool is_log_record(const char *data);
/* Appends a record, or returns NULL for the log or another system's event. */
struct record *decode_record(struct trace *trace, const char *data, int cpu, __s64 time);

#endif
