// SPDX-License-Identifier: GPL-2.0
/*
 * libFuzzer's way into ctrtrace. The input goes through the readers into every
 * view, format and the timeline. This file stands in for alloc.c and error.c,
 * so that a refusal ends only the run, and what a run allocated is freed after it.
 */
#include <err.h>
#include <setjmp.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/error.h"
#include "read/events/decode.h"
#include "read/text.h"
#include "view/timeline.h"
#include "view/views.h"
#include "write/chrome.h"

struct block {
	struct block *next, **link;
};

struct input {
	struct text left;
	size_t step;
};

static const char * const view_names[] = { "task", "process", "comm", "cpu", "region", "gpu" };
static struct block *blocks;
static struct tep_handle *tep;
static struct lines lines;
static jmp_buf refused;
static FILE *sink;

void complain(const char *format, ...)
{
}

void die(const char *format, ...)
{
	longjmp(refused, 1);
}

void die_of_usage(const char *format, ...)
{
	longjmp(refused, 1);
}

static struct block *unlink_block(void *memory)
{
	struct block *block = (struct block *)memory - 1;

	*block->link = block->next;
	if (block->next)
		block->next->link = block->link;
	return block;
}

static void *link_block(struct block *block)
{
	*block = (struct block){ blocks, &blocks };
	if (blocks)
		blocks->link = &block->next;
	blocks = block;
	return block + 1;
}

void *zalloc(size_t size)
{
	return link_block(calloc(1, sizeof(struct block) + size));
}

void *resize(void *memory, size_t size)
{
	return link_block(realloc(memory ? unlink_block(memory) : NULL,
				  sizeof(struct block) + size));
}

void release(void *memory)
{
	if (memory)
		free(unlink_block(memory));
}

static size_t read_input(void *source, char *buffer, size_t size)
{
	struct input *input = source;

	size = size < input->step ? size : input->step;
	size = size < input->left.len ? size : input->left.len;
	memcpy(buffer, input->left.s, size);
	input->left = text_after(input->left, size);
	return size;
}

static void put_record(const struct record *record, void *trace)
{
	trace_put(trace, record);
}

/* Each record is a byte of its length, one of CPU and loss, and its data. */
static void read_records(struct trace *trace, struct text left)
{
	struct tep_record raw = {};
	struct decoder decoder;

	decoder_init(&decoder, tep, put_record, trace);
	while (left.len >= 2 && left.len - 2 >= (u8)left.s[0]) {
		raw.size = (u8)left.s[0];
		raw.cpu = left.s[1] & 3;
		raw.missed_events = left.s[1] >> 6;
		raw.ts += raw.size;
		raw.data = memcpy(zalloc(raw.size), left.s + 2, raw.size);
		decode(&decoder, &raw);
		release(raw.data);
		left = text_after(left, raw.size + 2);
	}
}

static void read_all(struct trace *trace, struct text data)
{
	struct input input = { data, 1 + data.len * 7 % 509 };

	if (text_begins(data, "\x17")) {
		read_records(trace, text_after(data, 1));
	} else {
		lines_open(&lines, read_input, &input);
		read_text(trace, &lines);
	}
	trace_end(trace);
}

static void run(struct text data)
{
	static struct view_options options;
	struct trace *trace = trace_create(data.len % 2 ? "instructions,r3,r3" : NULL);
	void *states[ARRAY_SIZE(view_names)];

	options.split = data.len % 3;
	for (size_t i = 0; i < ARRAY_SIZE(view_names); i++) {
		options.by = view_find(text_of(view_names[i]));
		states[i] = options.by->start(trace, &options);
	}
	timeline_start(trace, chrome_sink_create(sink));
	read_all(trace, data);

	for (size_t i = 0; i < ARRAY_SIZE(view_names); i++) {
		struct table table = {};

		view_find(text_of(view_names[i]))->tabulate(states[i], &table);
		table_sort(&table, data.len % 5 ? "comm" : "ipc");
		view_print(sink, &table, trace, (data.len / 3 + i) % 3);
	}
}

/* FORMATS names a file of events' formats, each ended by a NUL. */
static int initialize(int *argc, char ***argv)
{
	FILE *formats = fopen(getenv("FORMATS") ?: "", "r");
	char *format = NULL;
	size_t size;

	if (!formats)
		err(1, "$FORMATS");
	tep = tep_alloc();
	while (getdelim(&format, &size, '\0', formats) > 0)
		tep_parse_event(tep, format, strlen(format), "any");
	free(format);
	fclose(formats);
	sink = fopen("/dev/null", "w");
	return 0;
}

static int test_one_input(const u8 *data, size_t size)
{
	lines = (struct lines){};
	if (!setjmp(refused))
		run((struct text){ (const char *)data, size });

	lines_close(&lines);
	while (blocks)
		release(blocks + 1);
	return 0;
}

int libfuzzer_initialize(int *argc, char ***argv) asm("LLVMFuzzerInitialize")
	ATTRIBUTE(alias("initialize"));
int libfuzzer_test(const u8 *data, size_t size) asm("LLVMFuzzerTestOneInput")
	ATTRIBUTE(alias("test_one_input"));
