// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "record.h"

struct layout {
	int id;
	struct field writer, column[NR_COLUMNS], counted, string;
	struct field old_pid, new_pid, prev_pid, prev_tgid, cyc, inst, ns, cfg_cpu;
};

bool step_record(const struct record **record, const struct trace *trace, enum kind kind, int *at)
{
	while (*at < trace->count) {
		*record = &trace->records[(*at)++];
		if (kind == NR_KINDS || (*record)->kind == kind)
			return true;
	}
	return false;
}

const char *event_name(enum kind kind)
{
	static const char * const names[] = {
		[SLICE] = "sched_switch_with_ctrs",
		[MARKER] = "perf_trace_user",
		[CFG] = "sched_switch_ctrs_cfg",
		[LOG] = "log",
	};

	return names[kind];
}

char *event_file(enum kind kind, const char *name)
{
	return text("events/%s/%s/%s", kind == LOG ? "pmu_trace" : "perf_trace_counters",
		    event_name(kind), name);
}

char *event_format(enum kind kind)
{
	return read_file(tracefs_file(event_file(kind, "format")));
}

int event_id(enum kind kind)
{
	return read_number(tracefs_file(event_file(kind, "id")));
}

struct field find_field(const char *format, const char *name)
{
	const char *line = strstr(format, text(" %s;", name)) ?: strstr(format, text(" %s[", name));
	struct field field;

	if (!line || sscanf(line, "%*[^;]; offset:%d; size:%d; signed:%d;",
			    &field.offset, &field.size, &field.is_signed) != 3)
		die("no field '%s' in:\n%s", name, format);
	return field;
}

static void read_layout(struct layout *layout, enum kind kind)
{
	static const char * const strings[] = {
		[SLICE] = "prev_comm", [MARKER] = "user_string", [CFG] = "names",
	};
	char *format = event_format(kind);
	int column;

	layout->id = event_id(kind);
	layout->writer = find_field(format, "common_pid");
	layout->string = find_field(format, strings[kind]);
	for (column = 0; column < (kind == CFG ? NR_CTRS : NR_COLUMNS); column++)
		layout->column[column] = find_field(format, column_name(column));
	if (kind != MARKER)
		layout->counted = find_field(format, "counted");
	if (kind == CFG)
		layout->cfg_cpu = find_field(format, "cpu");
	if (kind != SLICE)
		return;
	layout->old_pid = find_field(format, "old_pid");
	layout->new_pid = find_field(format, "new_pid");
	layout->prev_pid = find_field(format, "prev_pid");
	layout->prev_tgid = find_field(format, "prev_tgid");
	layout->cyc = find_field(format, "cyc");
	layout->inst = find_field(format, "inst");
	layout->ns = find_field(format, "ns");
}

static const struct layout *layout_of(enum kind kind)
{
	static struct layout layouts[NR_KINDS];

	if (!layouts[kind].id && exists(tracefs_file(event_file(kind, "id"))))
		read_layout(&layouts[kind], kind);
	return &layouts[kind];
}

/* 0 for a field that this event does not have. */
static __u32 number(const char *data, struct field field)
{
	__u32 value = 0;

	if (field.size)
		memcpy(&value, data + field.offset, sizeof(value));
	return value;
}

static char *string(const char *data, struct field field)
{
	__u32 location = number(data, field);

	if (field.size != sizeof(location))
		return strndup(data + field.offset, field.size);
	return strndup(data + (location & 0xffff), location >> 16);
}

struct record *append_record(struct trace *trace)
{
	/* Doubles whenever the count reaches a power of two. */
	if (!(trace->count & (trace->count - 1)))
		trace->records = realloc(trace->records,
					 (2 * trace->count + 1) * sizeof(*trace->records));
	if (!trace->records)
		die("out of memory");
	return &trace->records[trace->count++];
}

bool is_log_record(const char *data)
{
	static __u16 id;

	id = id ?: event_id(LOG);
	return !memcmp(data, &id, sizeof(id));
}

struct record *decode_record(struct trace *trace, const char *data, int cpu, __s64 time)
{
	const struct layout *layout;
	struct record *record;
	enum kind kind = 0;
	int column;
	__u16 id;

	memcpy(&id, data, sizeof(id));
	while ((layout = layout_of(kind))->id != id)
		if (++kind == LOG)
			return NULL;

	record = append_record(trace);
	*record = (struct record) {
		.kind = kind,
		.cpu = cpu,
		.time = time,
		.order = trace->count,
		.writer = number(data, layout->writer),
		.counted = number(data, layout->counted),
		.string = string(data, layout->string),
		.old_pid = number(data, layout->old_pid),
		.new_pid = number(data, layout->new_pid),
		.prev_pid = number(data, layout->prev_pid),
		.prev_tgid = number(data, layout->prev_tgid),
		.cyc = number(data, layout->cyc),
		.inst = number(data, layout->inst),
		.ns = number(data, layout->ns),
		.cfg_cpu = number(data, layout->cfg_cpu),
	};
	for (column = 0; column < NR_COLUMNS; column++)
		record->column[column] = number(data, layout->column[column]);
	return record;
}
