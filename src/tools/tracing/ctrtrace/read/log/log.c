// SPDX-License-Identifier: GPL-2.0

#include "base/alloc.h"
#include "read/log/log.h"
#include "read/log/batch.h"

/**
 * struct log - all CPUs' parts, and the ordinary records that wait for them
 * @trace: where its records go
 * @swapped: the batches have the other byte order
 * @nr_damaged: batches that made no sense
 * @nr_damaged_pages: the same for pages of the buffer
 * @nr_later: batches of a later version
 * @later_version: that version
 */
struct log {
	struct trace *trace;
	bool swapped;
	u64 nr_damaged;
	u64 nr_damaged_pages;
	u64 nr_later;
	u32 later_version;
};

struct log *log_open(struct trace *trace)
{
	struct log *log = zalloc(sizeof(*log));

	log->trace = trace;
	return log;
}

void log_set_file(struct log *log, struct dat_head *head, const struct dat_buffer *buffer)
{
	log->swapped = head->file.big_endian != tep_is_bigendian();
}

static void put_batch(struct log *log, const struct record *record)
{
	struct batch batch;

	if (record->batch.version > LOG_VERSION) {
		log->nr_later++;
		log->later_version = record->batch.version;
	} else if (!batch_check(&batch, record)) {
		log->nr_damaged++;
	}
}

static void put_swapped_batch(struct log *log, struct record record)
{
	char *words = text_dup(record.text);

	batch_swap((u32 *)words, record.text.len / sizeof(u32));
	record.text.s = words;
	put_batch(log, &record);
	release(words);
}

static void put_loss(struct log *log, const struct record *record)
{
	log->nr_damaged_pages += record->loss.damaged;
	trace_put(log->trace, record);
}

void log_put(struct log *log, const struct record *record)
{
	if (record->type == RECORD_BATCH && log->swapped)
		put_swapped_batch(log, *record);
	else if (record->type == RECORD_BATCH)
		put_batch(log, record);
	else if (record->type == RECORD_LOSS)
		put_loss(log, record);
	else
		trace_put(log->trace, record);
}

static void warn_of_left_out(const struct log *log)
{
	struct trace *trace = log->trace;

	if (log->nr_damaged)
		trace_warn(trace, "left out %llu damaged or cut batch%s of the log",
			   log->nr_damaged, log->nr_damaged == 1 ? "" : "es");
	if (log->nr_damaged_pages)
		trace_warn(trace, "left out %llu damaged page%s of the file",
			   log->nr_damaged_pages, plural(log->nr_damaged_pages));
	if (log->nr_later)
		trace_warn(trace,
			   "left out %llu batch%s of version %u of the log; that needs a later ctrtrace",
			   log->nr_later, log->nr_later == 1 ? "" : "es", log->later_version);
}

void log_close(struct log *log)
{
	warn_of_left_out(log);
}
