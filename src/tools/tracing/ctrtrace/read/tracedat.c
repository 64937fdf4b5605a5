// SPDX-License-Identifier: GPL-2.0
/*
 * Not through libtracecmd. That keeps all of a plain file mapped, tells of a
 * damaged page only in its log, and has no static build in distributions.
 */

#include "base/alloc.h"
#include "read/dathead.h"
#include "read/instances.h"
#include "read/pages.h"
#include "read/tracedat.h"

#define READ_SIZE	(32 * 1024)

struct reader {
	struct trace *trace;
	struct dat_head head;
	struct instances instances;
	const struct dat_buffer *buffer;
	struct text buffer_name;
	u64 nr_damaged_records;
	int nr_damaged_cpus;
};

/* One CPU's data, and the piece of it that is in memory. */
struct cpu_source {
	struct reader *reader;
	int number;
	struct dat_range left;
	u32 nr_chunks;			/* those left, if it is compressed */
	struct dat_block block;
	size_t used;
};

static void put_loss(struct reader *reader, int cpu, struct loss_record loss)
{
	struct record record = { .type = RECORD_LOSS, .cpu = cpu, .loss = loss };

	instances_put_loss(&reader->instances, reader->trace, reader->buffer_name, &record);
}

static void read_pages(struct cpu_source *cpu, size_t page_size)
{
	u64 size = page_size < READ_SIZE ? READ_SIZE / page_size * page_size : page_size;
	u64 left = cpu->left.end - cpu->left.at;

	dat_take_bytes(&cpu->left, left < size ? left : size, &cpu->block);
}

/* Returns false at the end of the CPU's data, or at damage to it. */
static bool read_block(struct cpu_source *cpu)
{
	const struct dat_buffer *buffer = cpu->reader->buffer;
	bool whole = true;

	if (buffer->compressed ? !cpu->nr_chunks : cpu->left.at == cpu->left.end)
		return false;

	if (buffer->compressed) {
		cpu->nr_chunks--;
		whole = dat_take_compressed(&cpu->left, &cpu->block);
	} else {
		read_pages(cpu, buffer->page_size);
	}
	cpu->used = 0;
	if (whole && cpu->block.size % buffer->page_size == 0)
		return true;
	cpu->reader->nr_damaged_cpus++;
	put_loss(cpu->reader, cpu->number, (struct loss_record){});
	return false;
}

static void *next_page(void *source)
{
	struct cpu_source *cpu = source;
	char *page;

	while (cpu->used == cpu->block.size)
		if (!read_block(cpu))
			return NULL;
	page = cpu->block.data + cpu->used;
	cpu->used += cpu->reader->buffer->page_size;
	return page;
}

static struct cpu_source *open_cpu(struct reader *reader, const struct dat_cpu *from)
{
	struct cpu_source *cpu = zalloc(sizeof(*cpu));

	cpu->reader = reader;
	cpu->number = from->cpu;
	cpu->left = from->data;
	if (reader->buffer->compressed)
		cpu->nr_chunks = dat_take_number(&cpu->left, 4);
	return cpu;
}

static void close_cpu(void *source)
{
	struct cpu_source *cpu = source;

	release(cpu->block.data);
	release(cpu);
}

/* In two halves, since the product has up to 96 bits. */
static u64 tsc_to_ns(const struct dat_head *head, u64 tsc)
{
	u64 high = (tsc >> 32) * head->tsc_multiplier, low = (u64)(u32)tsc * head->tsc_multiplier;

	return (high << (32 - head->tsc_shift)) + (low >> head->tsc_shift);
}

static void put_record(const struct record *record, void *data)
{
	struct reader *reader = data;
	const struct dat_head *head = &reader->head;
	struct record shifted;

	if (head->tsc_multiplier || head->time_offset) {
		shifted = *record;
		shifted.time = head->tsc_multiplier ? tsc_to_ns(head, record->time) : record->time;
		shifted.time += head->time_offset;
		record = &shifted;
	}

	if (record->type == RECORD_LOSS)
		instances_put_loss(&reader->instances, reader->trace, reader->buffer_name, record);
	else if (instances_admit(&reader->instances, reader->trace, reader->buffer_name, record))
		trace_put(reader->trace, record);
}

/* With overwrite off, no page tells of what found the buffer full. */
static void put_dropped(struct reader *reader)
{
	for (int cpu = 0; cpu < reader->trace->nr_possible_cpus; cpu++) {
		u64 dropped = dat_stats_dropped(&reader->head.stats, reader->buffer_name, cpu);

		if (dropped)
			put_loss(reader, cpu, (struct loss_record){ dropped, .full = true });
	}
}

static void read_buffer(struct reader *reader, const struct dat_buffer *buffer)
{
	struct pages pages = { .page_size = buffer->page_size, .next_page = next_page };

	reader->buffer = buffer;
	reader->buffer_name = text_of(buffer->name);
	decoder_init(&pages.decoder, reader->head.tep, put_record, reader);
	for (int i = 0; i < buffer->nr_cpus; i++)
		pages_add_cpu(&pages, buffer->cpus[i].cpu, open_cpu(reader, &buffer->cpus[i]));

	pages_drain(&pages, -1ULL);
	pages_close(&pages, close_cpu);
	put_dropped(reader);
	reader->nr_damaged_records += pages.decoder.nr_damaged;
	reader->nr_damaged_cpus += pages.nr_damaged;
}

static void warn_of_damage(const struct reader *reader)
{
	if (reader->nr_damaged_cpus)
		trace_warn(reader->trace,
			   "the file is damaged, so totals are too low: the records of %d CPU%s end early",
			   reader->nr_damaged_cpus, plural(reader->nr_damaged_cpus));
	reader->trace->unreadable = reader->nr_damaged_records;
	if (reader->nr_damaged_records)
		trace_warn(reader->trace, "left out %llu damaged record%s",
			   reader->nr_damaged_records, plural(reader->nr_damaged_records));
}

void read_trace_dat(struct trace *trace, const char *path, int fd, u64 size)
{
	struct reader reader = { .trace = trace, .head.file = { path, fd, size } };

	dat_read_head(&reader.head);
	trace->nr_possible_cpus = reader.head.nr_cpus < MAX_CPUS ? reader.head.nr_cpus : MAX_CPUS;
	trace->missing.foreseen = reader.head.stats.any_lost;
	for (int i = 0; i < reader.head.nr_buffers; i++) {
		const struct dat_buffer *buffer = &reader.head.buffers[i];

		if (reader.instances.chosen)
			trace_warn(trace, "left out the trace instance '%.64s'", buffer->name);
		else
			read_buffer(&reader, buffer);
	}
	instances_end(&reader.instances, trace);
	warn_of_damage(&reader);
	tep_free(reader.head.tep);
}
