// SPDX-License-Identifier: GPL-2.0
/*
 * Reads a running trace. tracefs_iterate_raw_events() would not do: it never
 * goes back to a CPU that it found empty, so it can give a child's slice before
 * the fork that says whose it is, and on a busy machine it never returns.
 */

#include <kbuffer.h>
#include <stdlib.h>
#include <tracefs.h>
#include <unistd.h>

#include "binary.h"
#include "live.h"

struct stream {
	struct tracefs_cpu *file;
	struct kbuffer *kbuffer;
	void *page;
	struct tep_record next;		/* none if it has no data */
};

static struct {
	struct decoder *decoder;
	struct stream *streams;
	int nr;
	record_fn put;
	void *data;
} live;

static void load_format(struct tep_handle *tep, const char *system, const char *event)
{
	int size;
	char *format = tracefs_event_file_read(NULL, system, event, "format", &size);

	if (format)
		tep_parse_event(tep, format, size, system);
	free(format);
}

static void load_system(struct tep_handle *tep, const char *system)
{
	char **events = tracefs_system_events(NULL, system);

	for (char **event = events; event && *event; event++)
		load_format(tep, system, *event);
	tracefs_list_free(events);
}

/* tracefs_local_events() would read all of kallsyms too. */
static struct tep_handle *load_formats(void)
{
	struct tep_handle *tep = tep_alloc();
	int size;
	char *header = tracefs_instance_file_read(NULL, "events/header_page", &size);

	if (!tep || !header)
		die("cannot read events/header_page in tracefs: %m");
	tep_parse_header_page(tep, header, size, sizeof(long));
	free(header);

	tep_set_file_bigendian(tep, tep_is_bigendian());
	load_system(tep, "perf_trace_counters");
	load_system(tep, "mali");
	load_format(tep, "sched", "sched_process_fork");
	return tep;
}

static void open_stream(struct tracefs_instance *instance, int cpu, struct tep_handle *tep)
{
	struct stream stream = { .file = tracefs_cpu_open(instance, cpu, true), .next.cpu = cpu };
	/* The kernel's long, which a 32-bit ctrtrace may not share. */
	bool wide = tep_get_header_page_size(tep) == 8;

	stream.kbuffer = kbuffer_alloc(wide ? KBUFFER_LSIZE_8 : KBUFFER_LSIZE_4,
				       KBUFFER_ENDIAN_SAME_AS_HOST);
	if (!stream.file || !stream.kbuffer)
		die("cannot open the trace buffer of CPU %d: %m", cpu);
	stream.page = zalloc(tracefs_cpu_read_size(stream.file));

	live.streams = grow(live.streams, live.nr, sizeof(stream));
	live.streams[live.nr++] = stream;
}

static bool has_cpu(struct tracefs_instance *instance, int cpu)
{
	char path[32];

	snprintf(path, sizeof(path), "per_cpu/cpu%d", cpu);
	return tracefs_dir_exists(instance, path);
}

void live_open(struct tracefs_instance *instance, record_fn put, void *data)
{
	struct tep_handle *tep = load_formats();

	live.decoder = decoder_create(tep);
	live.put = put;
	live.data = data;

	/* An instance with an open file cannot be removed. */
	atexit(live_close);
	for (int cpu = 0; cpu < MAX_CPUS && has_cpu(instance, cpu); cpu++)
		open_stream(instance, cpu, tep);
}

static void refill(struct stream *stream)
{
	while (!stream->next.data && tracefs_cpu_read(stream->file, stream->page, true) > 0) {
		kbuffer_load_subbuffer(stream->kbuffer, stream->page);
		stream->next.missed_events = kbuffer_missed_events(stream->kbuffer);
		stream->next.data = kbuffer_read_event(stream->kbuffer, &stream->next.ts);
	}
}

static void put_next(struct stream *stream)
{
	struct record record;

	stream->next.size = kbuffer_event_size(stream->kbuffer);
	if (decode_loss(&stream->next, &record))
		live.put(&record, live.data);
	if (decode(live.decoder, &stream->next, &record))
		live.put(&record, live.data);

	stream->next.missed_events = 0;
	stream->next.data = kbuffer_next_event(stream->kbuffer, &stream->next.ts);
	refill(stream);
}

static struct stream *earliest(u64 limit)
{
	struct stream *first = NULL;

	for (struct stream *stream = live.streams; stream < live.streams + live.nr; stream++) {
		if (stream->next.data && stream->next.ts <= limit) {
			first = stream;
			limit = stream->next.ts;
		}
	}
	return first;
}

/* Whatever caused a record from before @limit was in its buffer by then too. */
void live_drain(void)
{
	u64 limit = now();
	struct stream *stream;

	for (int i = 0; i < live.nr; i++)
		refill(&live.streams[i]);
	while ((stream = earliest(limit)))
		put_next(stream);
}

void live_close(void)
{
	while (live.nr) {
		struct stream *stream = &live.streams[--live.nr];

		tracefs_cpu_close(stream->file);
		kbuffer_free(stream->kbuffer);
		release(stream->page);
	}
}
