// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>

#include "reader.h"
#include "workload.h"

/* As in events/header_event. */
struct ring_event {
	__u32 type_len:5, time_delta:27;
	__u32 array[];
};

enum { TYPE_PADDING = 29, TYPE_TIME_EXTEND, TYPE_TIME_STAMP };

#define TIME_SHIFT	27
#define MISSED_EVENTS	0x80000000
#define COMMIT_MASK	0x07ffffff

#define PERF_RING_BYTES	(256 * 1024)

static bool through_log;

void read_through_log(void)
{
	through_log = true;
}

enum kind carrier(enum kind kind)
{
	return through_log || !has_events() ? LOG : kind;
}

static void read_page_layout(struct instance *instance)
{
	char *page = read_file(instance_file(instance, "events/header_page"));

	instance->commit = find_field(page, "commit");
	instance->data = find_field(page, "data");
}

struct instance *new_instance(void)
{
	struct instance *instance = calloc(1, sizeof(*instance));

	if (!instance)
		die("out of memory");
	instance->directory = create_instance();
	instance->cpus = listed_cpus("present");
	read_page_layout(instance);
	return instance;
}

bool set_subbuffer_kb(struct instance *instance, const char *size)
{
	char *file = instance_file(instance, "buffer_subbuf_size_kb");

	if (!exists(file))
		return false;
	write_file(file, size);
	read_page_layout(instance);
	return true;
}

char *instance_file(const struct instance *instance, const char *name)
{
	return text("%s/%s", instance->directory, name);
}

void instance_write(const struct instance *instance, const char *name, const char *value)
{
	write_file(instance_file(instance, name), value);
}

int try_enable(const struct instance *instance, enum kind kind)
{
	return try_write(instance_file(instance, event_file(carrier(kind), "enable")), "1");
}

static void switch_events(const struct instance *instance, enum events events, const char *value)
{
	enum kind kind;

	for (kind = 0; kind < NR_KINDS; kind++)
		if (events & (1 << kind))
			instance_write(instance, event_file(carrier(kind), "enable"), value);
}

void enable(const struct instance *instance, enum events events)
{
	switch_events(instance, events, "1");
}

void disable(const struct instance *instance, enum events events)
{
	switch_events(instance, events, "0");
}

struct instance *start_tracing(const char *list, enum events events)
{
	struct instance *instance = new_instance();

	set_list(list);
	enable(instance, events);
	return instance;
}

struct instance *start_log(const char *sources)
{
	take_home_cpu();
	change(control_file("log_sources"), sources);
	return start_tracing("instructions:u", LOGS);
}

/* Returns NULL unless the data make exactly one record. */
static struct record *decode(struct trace *trace, struct log_reader *log, const char *data,
			     int cpu, __s64 time)
{
	if (!is_log_record(data))
		return decode_record(trace, data, cpu, time);
	add_batch(trace, log, decode_batch(data, cpu, time));
	return NULL;
}

/* Returns the event's size, or 0 if the rest of the page is empty. */
static int decode_event(struct trace *trace, struct log_reader *log,
			const struct ring_event *event, int cpu, __s64 *time)
{
	int bytes = 4 + (event->type_len ? 4 * event->type_len : (int)event->array[0]);
	struct record *record;

	switch (event->type_len) {
	case TYPE_PADDING:
		*time += event->time_delta;
		return event->time_delta ? 4 + event->array[0] : 0;
	case TYPE_TIME_STAMP:
	case TYPE_TIME_EXTEND:
		if (event->type_len == TYPE_TIME_STAMP)
			*time = 0;
		*time += ((__s64)event->array[0] << TIME_SHIFT) + event->time_delta;
		return 8;
	}
	*time += event->time_delta;
	record = decode(trace, log, (const char *)&event->array[!event->type_len], cpu, *time);
	if (record)
		record->bytes = bytes;
	return bytes;
}

static void decode_page(struct trace *trace, struct instance *instance, const char *page, int cpu)
{
	const void *commit = page + instance->commit.offset;
	__u32 used = instance->commit.size == 8 ? *(const __u64 *)commit : *(const __u32 *)commit;
	const char *event = page + instance->data.offset;
	const char *end = event + (used & COMMIT_MASK);
	__s64 time = *(const __s64 *)page;
	int bytes = 1;

	if (used & MISSED_EVENTS)
		trace->wrapped = true;
	for (; event < end && bytes; event += bytes)
		bytes = decode_event(trace, &instance->log, (const void *)event, cpu, &time);
}

static void drain_cpu(struct trace *trace, struct instance *instance, int cpu)
{
	size_t size = instance->data.offset + instance->data.size;
	int *pipe = &instance->pipes[cpu];
	char *page = malloc(size);
	ssize_t got;

	if (*pipe <= 0)
		*pipe = open(instance_file(instance, text("per_cpu/cpu%d/trace_pipe_raw", cpu)),
			     O_RDONLY | O_NONBLOCK);
	/* A CPU that has not been online yet has no buffer. */
	if (*pipe >= 0)
		while ((got = read(*pipe, page, size)) > 0)
			decode_page(trace, instance, page, cpu);
	if ((*pipe < 0 || got) && errno != EAGAIN && errno != ENODEV)
		die("cannot read the buffer of CPU %d: %s", cpu, strerror(errno));
	free(page);
}

static int by_time(const void *left, const void *right)
{
	const struct record *a = left, *b = right;

	if (a->time != b->time)
		return a->time < b->time ? -1 : 1;
	return a->order - b->order;
}

static struct trace *new_trace(void)
{
	struct trace *trace = calloc(1, sizeof(*trace));

	if (!trace)
		die("out of memory");
	return trace;
}

static struct trace *drain(struct trace *trace, struct instance *instance)
{
	int cpu;

	for_each_cpu(cpu, instance->cpus)
		drain_cpu(trace, instance, cpu);
	if (trace->count)
		qsort(trace->records, trace->count, sizeof(*trace->records), by_time);
	return trace;
}

struct trace *take_written(struct instance *instance)
{
	return drain(new_trace(), instance);
}

struct trace *take_records(struct instance *instance)
{
	struct trace *trace = take_written(instance);

	if (read_number(instance_file(instance, event_file(LOG, "enable")))) {
		flush();
		instance->log.fetching = true;
		drain(trace, instance);
		instance->log.fetching = false;
	}
	return trace;
}

struct perf_event_attr tracepoint_attr(enum kind kind)
{
	return counter_attr(PERF_TYPE_TRACEPOINT, event_id(carrier(kind)), 0);
}

struct perf_reader open_perf_reader(enum kind kind, int cpu)
{
	struct perf_event_attr attr = tracepoint_attr(kind);
	struct perf_reader reader = { .cpu = cpu, .has_log = carrier(kind) == LOG };

	attr.sample_period = 1;
	attr.sample_type = PERF_SAMPLE_TIME | PERF_SAMPLE_RAW;
	attr.disabled = 1;
	reader.fd = perf_open(&attr, -1, cpu);
	reader.header = mmap(NULL, getpagesize() + PERF_RING_BYTES, PROT_READ | PROT_WRITE,
			     MAP_SHARED, reader.fd, 0);
	if (reader.header == MAP_FAILED)
		die("cannot map perf's buffer: %s", strerror(errno));
	enable_counter(reader.fd);
	return reader;
}

static __u64 perf_head(const struct perf_reader *reader)
{
	return __atomic_load_n(&reader->header->data_head, __ATOMIC_ACQUIRE);
}

/* The tail never moves, so the ring fills once and does not wrap. */
struct trace *perf_records(const struct perf_reader *reader)
{
	__u64 unfetched = perf_head(reader), head, at;
	const char *ring = (const char *)reader->header + getpagesize();
	struct trace *trace = new_trace();
	struct log_reader log = {};
	const struct {
		struct perf_event_header header;
		__u64 time;
		__u32 size;
		char data[];
	} *sample;

	if (reader->has_log)
		flush();
	head = perf_head(reader);
	for (at = 0; at < head; at += sample->header.size) {
		sample = (const void *)(ring + at);
		log.fetching = at >= unfetched;
		if (sample->header.type == PERF_RECORD_SAMPLE)
			decode(trace, &log, sample->data, reader->cpu, sample->time);
	}
	return trace;
}
