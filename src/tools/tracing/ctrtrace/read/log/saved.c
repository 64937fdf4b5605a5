// SPDX-License-Identifier: GPL-2.0

#include "base/alloc.h"
#include "read/datpages.h"
#include "read/events/log.h"
#include "read/log/log.h"
#include "read/log/saved.h"

/* A batch has fewer entries, so after this many slices the log was not on with them. */
#define MAX_SLICES_AHEAD	4096

struct search {
	bool found;
	int nr_slices;
};

static void open_cursor(struct dat_pages *cursor, int first, int nr)
{
	dat_pages_open(cursor, first, nr);
	cursor->pages.skips_damage = true;
}

static void search_record(const struct record *record, void *data)
{
	struct search *search = data;

	search->found |= record->type == RECORD_BATCH;
	search->nr_slices += record->type == RECORD_SLICE;
}

static bool cpu_has_log(struct dat_head *head, const struct dat_buffer *buffer, int place)
{
	struct search search = {};
	struct dat_pages cursor = { head, buffer, search_record, &search };

	open_cursor(&cursor, place, 1);
	while (!search.found && search.nr_slices < MAX_SLICES_AHEAD && pages_step(&cursor.pages))
		;
	dat_pages_close(&cursor);
	return search.found;
}

const struct dat_buffer *saved_log_find(struct dat_head *head)
{
	if (!tep_find_event_by_name(head->tep, log_event.system, log_event.name.s))
		return NULL;

	for (int i = 0; i < head->nr_buffers; i++)
		for (int place = 0; place < head->buffers[i].nr_cpus; place++)
			if (cpu_has_log(head, &head->buffers[i], place))
				return &head->buffers[i];
	return NULL;
}

static void put_record(const struct record *record, void *log)
{
	log_put(log, record);
}

void saved_log_read(struct trace *trace, struct dat_head *head, const struct dat_buffer *buffer)
{
	struct log *log = log_open(trace);
	struct dat_pages all = { head, buffer, put_record, log };

	log_set_file(log, head, buffer);
	dat_pages_put_dropped(&all, trace->nr_possible_cpus);

	open_cursor(&all, 0, buffer->nr_cpus);
	pages_drain(&all.pages, END_OF_TIME);
	log_close(log);
	dat_pages_warn(&all, trace);
	dat_pages_close(&all);
}
