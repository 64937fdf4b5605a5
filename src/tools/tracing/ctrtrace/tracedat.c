// SPDX-License-Identifier: GPL-2.0
/* trace-cmd's files, through libtracecmd. */

#include <event-utils.h>
#include <stdint.h>
#include <sys/mman.h>
#include <trace-cmd.h>
#include <unistd.h>

#include "binary.h"
#include "input.h"

#define WINDOW	(1024 * 1024)

struct reader {
	struct trace *trace;
	struct decoder *decoder;
	struct tep_record *window[MAX_CPUS];
	u64 nr_ours;
};

/* The trace whose records the library is reading now. */
static struct trace *reading;

/*
 * The libraries let a program take their messages. At a damaged page, one is the
 * only sign that the rest of that CPU's records will not come.
 */
int tep_vprint(const char *name, enum tep_loglevel level, bool print_err, const char *format,
	       va_list args)
{
	char message[128];

	vsnprintf(message, sizeof(message), format, args);
	if (reading)
		trace_warn(reading, "the file is damaged, so totals are too low: %s", message);
	return 0;
}

/*
 * The library maps a CPU's whole data, which would all end up resident. So give
 * back what has been read. The record at a window's start keeps the mapping
 * alive, and the one at its end shows that nothing else lies between them.
 */
static void slide_window(struct tep_record **start, struct tep_record *record)
{
	uintptr_t page, from, to;

	if (*start && record->offset - (*start)->offset < WINDOW)
		return;

	if (*start) {
		page = sysconf(_SC_PAGESIZE);
		from = (uintptr_t)(*start)->data;
		to = (uintptr_t)record->data;
		if (to - from == record->offset - (*start)->offset) {
			from = (from + page - 1) & -page;
			madvise((void *)from, (to & -page) - from, MADV_DONTNEED);
		}
		tracecmd_free_record(*start);
	}
	record->ref_count++;
	*start = record;
}

static int read_record(struct tracecmd_input *input, struct tep_record *raw, int cpu, void *data)
{
	struct reader *reader = data;
	struct record record;

	if (decode_loss(raw, &record))
		trace_put(reader->trace, &record);
	if (decode(reader->decoder, raw, &record) && record.type != RECORD_FORK) {
		trace_put(reader->trace, &record);
		reader->nr_ours++;
	}
	if (cpu < MAX_CPUS)
		slide_window(&reader->window[cpu], raw);
	return 0;
}

static void read_buffer(struct reader *reader, struct tracecmd_input *input, const char *path)
{
	reading = reader->trace;
	if (tracecmd_iterate_events(input, NULL, 0, read_record, reader) < 0)
		die("cannot read the records of %s", path);
	reading = NULL;

	for (int cpu = 0; cpu < MAX_CPUS; cpu++) {
		tracecmd_free_record(reader->window[cpu]);
		reader->window[cpu] = NULL;
	}
}

/* Two instances with our events would count each slice twice, so one is read. */
static void read_instances(struct reader *reader, struct tracecmd_input *top, const char *path)
{
	for (int i = 0; i < tracecmd_buffer_instances(top); i++) {
		struct tracecmd_input *input;

		if (reader->nr_ours) {
			trace_warn(reader->trace, "left out the trace instance '%.64s'",
				   tracecmd_buffer_instance_name(top, i));
			continue;
		}
		input = tracecmd_buffer_instance_handle(top, i);
		if (input) {
			read_buffer(reader, input, path);
			tracecmd_close(input);
		}
	}
}

void read_trace_dat(struct trace *trace, const char *path)
{
	struct reader *reader = zalloc(sizeof(*reader));
	struct tracecmd_input *top = tracecmd_open_head(path, TRACECMD_FL_LOAD_NO_PLUGINS);
	u64 nr_damaged;

	/* In two steps, since tracecmd_open() of version 1.3 crashes on a file that is cut. */
	if (!top || tracecmd_init_data(top) < 0)
		die("%s is cut short or damaged, or from a later trace-cmd than this build knows",
		    path);

	tracecmd_set_loglevel(TEP_LOG_WARNING);
	reader->trace = trace;
	reader->decoder = decoder_create(tracecmd_get_tep(top));
	read_buffer(reader, top, path);
	read_instances(reader, top, path);

	nr_damaged = decoder_nr_damaged(reader->decoder);
	if (nr_damaged)
		trace_warn(trace, "left out %llu damaged record%s", nr_damaged, plural(nr_damaged));
	tracecmd_close(top);
	release(reader->decoder);
	release(reader);
}
