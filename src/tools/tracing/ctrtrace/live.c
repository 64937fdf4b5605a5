// SPDX-License-Identifier: GPL-2.0
/*
 * Reads a running trace. tracefs_iterate_raw_events() would not do: it never
 * goes back to a CPU that it found empty, so it can give a child's slice before
 * the fork that says whose it is, and on a busy machine it never returns.
 */

#include <errno.h>
#include <kbuffer.h>
#include <stdlib.h>
#include <tracefs.h>
#include <unistd.h>

#include "binary.h"
#include "live.h"

struct stream {
	int fd;
	struct kbuffer *kbuffer;
	void *page;
	struct tep_record next;		/* none if it has no data */
};

static struct {
	struct decoder *decoder;
	struct stream *streams;
	int nr;
	size_t page_size;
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
static struct tep_handle *load_formats(struct tracefs_instance *instance)
{
	struct tep_handle *tep = tep_alloc();
	int size;
	char *header = tracefs_instance_file_read(instance, "events/header_page", &size);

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

/* Not tracefs_cpu_open(): a command would inherit its files, and pin the instance. */
static bool open_stream(struct tracefs_instance *instance, int cpu, struct tep_handle *tep)
{
	/* The kernel's long, which a 32-bit ctrtrace may not share. */
	bool wide = tep_get_header_page_size(tep) == 8;
	struct stream stream = { .next.cpu = cpu };
	char path[48];

	snprintf(path, sizeof(path), "per_cpu/cpu%d/trace_pipe_raw", cpu);
	stream.fd = tracefs_instance_file_open(instance, path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (stream.fd < 0 && errno == ENOENT && cpu)
		return false;

	stream.kbuffer = kbuffer_alloc(wide ? KBUFFER_LSIZE_8 : KBUFFER_LSIZE_4,
				       KBUFFER_ENDIAN_SAME_AS_HOST);
	if (stream.fd < 0 || !stream.kbuffer)
		die("cannot open the trace buffer of CPU %d: %m", cpu);
	stream.page = zalloc(live.page_size);

	live.streams = grow(live.streams, live.nr, sizeof(stream));
	live.streams[live.nr++] = stream;
	return true;
}

void live_open(struct tracefs_instance *instance, record_fn put, void *data)
{
	struct tep_handle *tep = load_formats(instance);

	live.decoder = decoder_create(tep);
	live.page_size = tep_get_sub_buffer_size(tep);
	live.put = put;
	live.data = data;

	/* An instance with an open file cannot be removed. */
	atexit(live_close);
	while (live.nr < MAX_CPUS && open_stream(instance, live.nr, tep))
		;
}

static void refill(struct stream *stream)
{
	while (!stream->next.data && read(stream->fd, stream->page, live.page_size) > 0) {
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

		close(stream->fd);
		kbuffer_free(stream->kbuffer);
		release(stream->page);
	}
}
