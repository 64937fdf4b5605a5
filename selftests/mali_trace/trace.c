// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "trace.h"

#define TIMELINE_TEXT \
	"mali_timeline_event: event=%d dev=%31s type=%15s channel=%15s reason=%15s failed=%u mhz=%u%n"
#define HW_COUNTER_TEXT \
	"mali_hw_counter: event %d = %lld dev=%31s unit=%15s source=0x%x count=%llu%n"
#define SW_COUNTER_TEXT \
	"mali_sw_counter: event %d = %lld dev=%31s counter=%15s%n"

const char *trace_open(struct trace *trace, const char *buffer_kb)
{
	*trace = (struct trace){};
	if (geteuid())
		return "needs root";
	if (!exists(tracefs_file("events/mali")))
		return "needs CONFIG_DRM_MALI_TRACE, and tracefs mounted";

	trace->dir = create_instance();
	write_file(text("%s/buffer_size_kb", trace->dir), buffer_kb);
	return NULL;
}

void trace_close(struct trace *trace)
{
	if (!undo_changes())
		die("%s remains", trace->dir);
}

void trace_enable(const struct trace *trace, const char *events, bool on)
{
	write_file(text("%s/events/%s/enable", trace->dir, events), on ? "1" : "0");
}

static bool parse_job(struct record *record, const char *text)
{
	int comm = 0;

	if (sscanf(text, " fence=%llu:%llu pid=%d tgid=%d comm=%n", &record->context,
		   &record->seqno, &record->pid, &record->tgid, &comm) != 4 || !comm)
		return false;

	return snprintf(record->comm, sizeof(record->comm), "%s", text + comm) <
	       (int)sizeof(record->comm);
}

static bool parse_event(struct record *r, const char *text)
{
	int end = 0;

	r->kind = TIMELINE;
	if (sscanf(text, TIMELINE_TEXT,
		   &r->id, r->dev, r->type, r->unit, r->reason, &r->failed, &r->mhz, &end) == 7)
		return parse_job(r, text + end);

	r->kind = HW_COUNTER;
	if (sscanf(text, HW_COUNTER_TEXT,
		   &r->id, &r->value, r->dev, r->unit, &r->source, &r->count, &end) == 6)
		return parse_job(r, text + end);

	r->kind = SW_COUNTER;
	return sscanf(text, SW_COUNTER_TEXT,
		      &r->id, &r->value, r->dev, r->unit, &end) == 4 && !text[end];
}

static void parse_line(struct trace *trace, const char *line)
{
	const char *event = strstr(line, ": mali_"), *stamp = event;
	struct record *record = &trace->records[trace->nr_records];
	long long seconds, us;
	long kept, written;

	if (sscanf(line, "# entries-in-buffer/entries-written: %ld/%ld", &kept, &written) == 2)
		trace->overrun = kept < written;
	if (!event)
		return;

	while (stamp > line && *stamp != ' ')
		stamp--;
	if (sscanf(stamp, "%lld.%lld", &seconds, &us) != 2 || !parse_event(record, event + 2))
		errx(1, "malformed record: %s", line);

	record->line = line;
	record->previous = trace->nr_records ? record - 1 : NULL;
	record->us = seconds * 1000000 + us;
	trace->nr_records++;
}

void trace_read(struct trace *trace)
{
	size_t lines = 1;
	char *rest;

	trace->text = read_file(text("%s/trace", trace->dir));
	for (rest = trace->text; *rest; rest++)
		lines += *rest == '\n';

	trace->nr_records = 0;
	trace->records = calloc(lines, sizeof(*trace->records));
	rest = strdup(trace->text);
	if (!trace->records || !rest)
		err(1, "cannot hold the trace");

	while (rest)
		parse_line(trace, strsep(&rest, "\n"));
}
