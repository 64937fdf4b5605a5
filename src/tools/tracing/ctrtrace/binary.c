// SPDX-License-Identifier: GPL-2.0
/* The ring buffer's own records. Fields are found by name, once for each trace. */

#include "binary.h"

/* The first fields are a slice's slots, in their order. */
enum field {
	F_PID = NR_SLOTS, F_NEXT_PID, F_TGID, F_COMM, F_TEXT, F_INST, F_COUNTED, F_NS, F_CPU,
	F_ID, F_FAILED, F_SOURCE, F_CONTEXT, F_SEQNO, F_VALUE, NR_FIELDS
};

#define CTR_FIELDS	"ctr0", "ctr1", "ctr2", "ctr3", "ctr4", "ctr5"

/* An event that lacks the field @needs is another of the same name. A|B is either. */
static const struct shape {
	enum record_type type;
	const char *event;
	enum field needs;
	const char *fields[NR_FIELDS];
} shapes[] = {
	{ RECORD_SLICE, "sched_switch_with_ctrs", F_PID, {
		CTR_FIELDS, "cctr", "lctr0", "lctr1", "amu0", "amu1", "amu2",
		[F_PID] = "old_pid|prev_pid", [F_NEXT_PID] = "new_pid|next_pid",
		[F_TGID] = "prev_tgid", [F_COMM] = "prev_comm", [F_INST] = "inst",
		[F_COUNTED] = "counted", [F_NS] = "ns" } },
	{ RECORD_CONFIG, "sched_switch_ctrs_cfg", F_CPU, {
		CTR_FIELDS, [F_CPU] = "cpu", [F_COUNTED] = "counted", [F_TEXT] = "names" } },
	{ RECORD_MARKER, "perf_trace_user", F_TEXT, {
		[F_PID] = "common_pid", [F_TEXT] = "user_string" } },
	{ RECORD_FORK, "sched_process_fork", F_NEXT_PID, {
		[F_PID] = "parent_pid", [F_NEXT_PID] = "child_pid" } },
	{ RECORD_GPU_EVENT, "mali_timeline_event", F_TEXT, {
		[F_ID] = "event_id", [F_TEXT] = "dev", [F_FAILED] = "failed",
		[F_CONTEXT] = "context", [F_SEQNO] = "seqno",
		[F_PID] = "pid", [F_TGID] = "tgid", [F_COMM] = "comm" } },
	{ RECORD_GPU_COUNTER, "mali_hw_counter", F_TEXT, {
		[F_ID] = "event_id", [F_TEXT] = "dev", [F_SOURCE] = "source", [F_VALUE] = "count",
		[F_CONTEXT] = "context", [F_SEQNO] = "seqno",
		[F_PID] = "pid", [F_TGID] = "tgid", [F_COMM] = "comm" } },
	{ RECORD_GPU_LEVEL, "mali_sw_counter", F_TEXT, {
		[F_ID] = "event_id", [F_TEXT] = "dev", [F_VALUE] = "value" } },
};

struct format {
	int id;			/* -1 if the kernel has no such event */
	int size;
	u32 slots;
	const struct tep_format_field *field[NR_FIELDS];
};

struct decoder {
	struct tep_handle *tep;
	struct format formats[ARRAY_SIZE(shapes)];
	u64 nr_damaged;
};

struct reading {
	struct tep_handle *tep;
	const struct format *format;
	const char *data;
	size_t size;
};

static const struct tep_format_field *find_field(struct tep_event *event, const char *names)
{
	const struct tep_format_field *field = NULL;

	for (struct text rest = text_of(names); rest.len && !field;) {
		char *name = text_dup(text_split(&rest, '|'));

		field = tep_find_any_field(event, name);
		release(name);
	}
	return field && (u32)(field->offset | field->size) < 1 << 16 ? field : NULL;
}

static void find_format(struct tep_handle *tep, const struct shape *shape, struct format *format)
{
	struct tep_event *event = tep_find_event_by_name(tep, NULL, shape->event);

	for (int i = 0; event && i < NR_FIELDS; i++) {
		const struct tep_format_field *field;

		field = shape->fields[i] ? find_field(event, shape->fields[i]) : NULL;
		format->field[i] = field;
		if (field && i < NR_SLOTS)
			format->slots |= BIT(i);
		if (field && field->offset + field->size > format->size)
			format->size = field->offset + field->size;
	}
	format->id = format->field[shape->needs] ? event->id : -1;
}

struct decoder *decoder_create(struct tep_handle *tep)
{
	struct decoder *decoder = zalloc(sizeof(*decoder));

	decoder->tep = tep;
	for (size_t i = 0; i < ARRAY_SIZE(shapes); i++)
		find_format(tep, &shapes[i], &decoder->formats[i]);
	return decoder;
}

static u64 number(const struct reading *r, int which)
{
	const struct tep_format_field *field = r->format->field[which];

	return field ? tep_read_number(r->tep, r->data + field->offset, field->size) : 0;
}

static struct text string(const struct reading *r, int which)
{
	const struct tep_format_field *field = r->format->field[which];
	size_t offset, size;

	if (!field)
		return (struct text){};

	offset = field->offset;
	size = field->size;
	if (field->flags & TEP_FIELD_IS_DYNAMIC) {
		offset = number(r, which) & 0xffff;
		size = number(r, which) >> 16 & 0xffff;
	}
	if (offset + size > r->size)
		return text_of("");
	return (struct text){ r->data + offset, strnlen(r->data + offset, size) };
}

static void decode_slice(const struct reading *r, struct slice_record *slice)
{
	slice->next_pid = number(r, F_NEXT_PID);
	slice->present = r->format->slots;
	for (int slot = 0; slot < NR_SLOTS; slot++)
		slice->value[slot] = number(r, slot);
	slice->complete = r->format->field[F_COUNTED] && r->format->field[F_NS];
	slice->counted = counted_slots(number(r, F_COUNTED));
	slice->instructions = number(r, F_INST);
	slice->ns = number(r, F_NS);
}

static void decode_config(const struct reading *r, struct config_record *config)
{
	for (int slot = 0; slot < NR_CTRS; slot++)
		config->number[slot] = number(r, slot);
	config->named = r->format->field[F_TEXT];
	config->counted = counted_slots(number(r, F_COUNTED));
}

static void decode_gpu(const struct reading *r, struct gpu_record *gpu)
{
	gpu->id = number(r, F_ID);
	gpu->failed = number(r, F_FAILED);
	gpu->source = number(r, F_SOURCE);
	gpu->context = number(r, F_CONTEXT);
	gpu->seqno = number(r, F_SEQNO);
	gpu->value = number(r, F_VALUE);
}

/* A vendor's slices leave the name to the trace's own list. */
static struct text saved_comm(struct tep_handle *tep, int pid)
{
	return tep_is_pid_registered(tep, pid) ? text_of(tep_data_comm_from_pid(tep, pid)) :
						 (struct text){};
}

static void decode_fields(const struct reading *r, struct record *record)
{
	record->pid = number(r, F_PID);
	record->tgid = number(r, F_TGID);
	record->comm = string(r, F_COMM);
	record->text = string(r, F_TEXT);

	switch (record->type) {
	case RECORD_SLICE:
		decode_slice(r, &record->slice);
		if (!record->comm.s)
			record->comm = saved_comm(r->tep, record->pid);
		break;
	case RECORD_CONFIG:
		record->cpu = number(r, F_CPU);
		decode_config(r, &record->config);
		break;
	case RECORD_FORK:
		record->child_pid = number(r, F_NEXT_PID);
		break;
	case RECORD_MARKER:
		break;
	default:
		decode_gpu(r, &record->gpu);
	}
}

bool decode(struct decoder *decoder, const struct tep_record *raw, struct record *record)
{
	struct reading r = { decoder->tep, decoder->formats, raw->data, raw->size };
	int id = raw->size >= 2 ? (int)tep_read_number(r.tep, r.data, 2) : -2;
	size_t i = 0;

	while (r.format->id != id) {
		if (++i == ARRAY_SIZE(shapes))
			return false;
		r.format++;
	}

	if (raw->size >= r.format->size) {
		record->type = shapes[i].type;
		record->cpu = raw->cpu;
		record->time = raw->ts;
		decode_fields(&r, record);
		if (record->cpu >= 0 && record->cpu < MAX_CPUS && (record->pid | record->tgid) >= 0)
			return true;
	}
	decoder->nr_damaged++;
	return false;
}

bool decode_loss(const struct tep_record *raw, struct record *record)
{
	if (!raw->missed_events || raw->cpu >= MAX_CPUS)
		return false;

	*record = (struct record){ .type = RECORD_LOSS, .cpu = raw->cpu, .time = raw->ts };
	record->loss.uncounted = raw->missed_events < 0;
	record->loss.count = raw->missed_events < 0 ? 0 : raw->missed_events;
	return true;
}

u64 decoder_nr_damaged(const struct decoder *decoder)
{
	return decoder->nr_damaged;
}
