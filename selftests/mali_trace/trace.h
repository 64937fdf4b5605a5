/* SPDX-License-Identifier: GPL-2.0 */
/* The Mali records of a trace instance of our own, as its text gives them. */
#ifndef MALI_TRACE_TRACE_H
#define MALI_TRACE_TRACE_H

#include "../trace_helpers/tracefs.h"

enum record_kind { TIMELINE, HW_COUNTER, SW_COUNTER };

enum timeline_type { SINGLE, START, STOP, SUSPEND, RESUME };

#define TYPE_OF(id)	((id) >> 24 & 0xf)
#define CHANNEL_OF(id)	((id) >> 16 & 0xff)
#define REASON_OF(id)	((id) & 0xffff)

#define FREQUENCY_CHANGE	(21 << 16 | 1)

enum sw_counter { SW_MHZ = 75, SW_PAGES = 79, SW_JOBS = 99, SW_MMU_FAULTS, SW_RESETS };

/**
 * struct record - one line of the trace
 * @line: all of it; NULL in the entry after the last record
 * @previous: the record before, if any
 * @us: its time
 * @kind: its event, which says which of the further fields it has
 * @id: event_id
 * @value: of a counter
 * @dev: the GPU
 * @type: of a timeline record
 * @unit: its channel, a hardware counter's unit, or a software counter's name
 * @reason: of a timeline record
 * @failed: the same
 * @mhz: the same
 * @source: of a hardware counter
 * @count: the same
 * @context: of the job's fence
 * @seqno: the same
 * @pid: the job's submitter
 * @tgid: the same
 * @comm: the same
 */
struct record {
	const char *line;
	const struct record *previous;
	long long us;
	enum record_kind kind;
	int id;
	long long value;
	char dev[32], type[16], unit[16], reason[16];
	unsigned int failed, mhz, source;
	unsigned long long count, context, seqno;
	int pid, tgid;
	char comm[16];
};

struct trace {
	char *dir;
	char *text;
	struct record *records;
	int nr_records;
	bool overrun;
};

/* Returns NULL, or why there are no events to test. They start out off. */
const char *trace_open(struct trace *trace, const char *buffer_kb);
void trace_close(struct trace *trace);

/* @events is a directory under events/, such as "mali". */
void trace_enable(const struct trace *trace, const char *events, bool on);

/* Parses all that has been recorded so far. Ends the program at a malformed record. */
void trace_read(struct trace *trace);

static inline bool is_enqueue(const struct record *record)
{
	return record->kind == TIMELINE && record->id != FREQUENCY_CHANGE &&
	       TYPE_OF(record->id) == SINGLE;
}

static inline bool is_type(const struct record *record, enum timeline_type type)
{
	return record->kind == TIMELINE && TYPE_OF(record->id) == type;
}

static inline bool same_job(const struct record *a, const struct record *b)
{
	return a->context == b->context && a->seqno == b->seqno;
}

#endif
