// SPDX-License-Identifier: GPL-2.0

#include "base/scan.h"
#include "read/events/counters.h"

enum { SLICE_PID = NR_SLOTS, SLICE_NEXT_PID, SLICE_COUNTED, SLICE_NS };

/* The first fields are the slots, in their order. */
static const struct event_field slice_fields[] = {
	{ "ctr0", " CTR0", VALUE_U64, INTO(slice.value[0]) },
	{ "ctr1", " CTR1", VALUE_U64, INTO(slice.value[1]) },
	{ "ctr2", " CTR2", VALUE_U64, INTO(slice.value[2]) },
	{ "ctr3", " CTR3", VALUE_U64, INTO(slice.value[3]) },
	{ "ctr4", " CTR4", VALUE_U64, INTO(slice.value[4]) },
	{ "ctr5", " CTR5", VALUE_U64, INTO(slice.value[5]) },
	{ "cctr", " CCNTR", VALUE_U64, INTO(slice.value[SLOT_CYCLES]) },
	{ "lctr0", " L2CTR0", VALUE_U64, INTO(slice.value[SLOT_L2CTR0]) },
	{ "lctr1", " L2CTR1", VALUE_U64, INTO(slice.value[SLOT_L2CTR1]) },
	{ "amu0", " CYC", VALUE_U64, INTO(slice.value[SLOT_AMU_CYCLES]) },
	{ "amu1", " INST", VALUE_U64, INTO(slice.value[SLOT_AMU_INSTRUCTIONS]) },
	{ "amu2", " STALL", VALUE_U64, INTO(slice.value[SLOT_AMU_STALLS]) },
	[SLICE_PID] = { "old_pid|prev_pid", NULL, VALUE_INT, INTO(pid) },
	[SLICE_NEXT_PID] = { "new_pid|next_pid", NULL, VALUE_INT, INTO(slice.next_pid) },
	[SLICE_COUNTED] = { "counted", NULL, VALUE_U32, INTO(slice.counted) },
	[SLICE_NS] = { "ns", NULL, VALUE_U32, INTO(slice.ns) },
	{ "inst", NULL, VALUE_U32, INTO(slice.instructions) },
	{ "prev_tgid", NULL, VALUE_INT, INTO(tgid) },
	{ "prev_comm", NULL, VALUE_WORD, INTO(comm) },
};

/* Turns the kernel's "counted" field into a mask of slots. */
static u32 counted_slots(u32 counted)
{
	return (counted & CTR_SLOTS) | (counted >> 31) << SLOT_CYCLES;
}

/* Takes ", LABEL: N" or " LABEL=N", if that comes next. */
static inline __inlined bool take_count(const char **p, struct slice_record *slice, int slot)
{
	const char *s = *p + (**p == ',');

	if (!take(&s, slice_fields[slot].label) || !(take(&s, ": ") || take(&s, "=")) ||
	    !take_u64(&s, &slice->value[slot]))
		return false;
	slice->present |= BIT(slot);
	*p = s;
	return true;
}

static bool parse_counts(const char *p, struct slice_record *slice)
{
	u64 all = 0;

	if (!take_count(&p, slice, SLOT_CYCLES) ||
	    !take_count(&p, slice, 0) || !take_count(&p, slice, 1) ||
	    !take_count(&p, slice, 2) || !take_count(&p, slice, 3))
		return false;

	if (take_count(&p, slice, 4)) {
		if (!take_count(&p, slice, 5))
			return false;
	} else if (!take_count(&p, slice, SLOT_L2CTR0) ||
		   !take_count(&p, slice, SLOT_L2CTR1)) {
		return false;
	}

	if (*p && take_count(&p, slice, SLOT_AMU_CYCLES)) {
		if (!take_count(&p, slice, SLOT_AMU_INSTRUCTIONS))
			return false;
		take_count(&p, slice, SLOT_AMU_STALLS);
	}

	/* Only the activity monitors have more than 32 bits. */
	for (int slot = 0; slot < SLOT_AMU_CYCLES; slot++)
		all |= slice->present & BIT(slot) ? slice->value[slot] : 0;
	return all <= UINT_MAX && (!*p || *p == ' ' || take(&p, ", "));
}

/* Takes a task's name and the @key after it, which the name itself may hold. */
static bool take_comm(const char **p, const char *key, struct text *comm)
{
	size_t len = strnlen(*p, COMM_WIDTH - 1);

	do {
		const char *s = *p + len;

		if (take(&s, key)) {
			*comm = (struct text){ *p, len };
			*p = s;
			return true;
		}
	} while (len--);
	return false;
}

static bool parse_slice(const char *p, struct record *record)
{
	struct slice_record *slice = &record->slice;
	struct text comm = {}, next_comm;
	int pid;

	if (take(&p, "prev_pid=")) {
		if (!take_int(&p, &pid) || !take(&p, ", next_pid="))
			return false;
	} else if (!take(&p, "prev_comm=") || !take_comm(&p, " prev_pid=", &comm) ||
		   !take_int(&p, &pid) || !take_through(&p, " ==> next_comm=") ||
		   !take_comm(&p, " next_pid=", &next_comm)) {
		return false;
	}

	if (comm.s || pid != record->pid)
		record->comm = comm;
	if (pid != record->pid)
		record->tgid = 0;
	record->pid = pid;
	slice->present = 0;
	slice->complete = false;
	return take_int(&p, &slice->next_pid) && parse_counts(p, slice);
}

static void finish_slice(struct record *record, u32 found)
{
	struct slice_record *slice = &record->slice;

	slice->present = found & (BIT(NR_SLOTS) - 1);
	slice->complete = (found & BIT(SLICE_COUNTED)) && (found & BIT(SLICE_NS));
	slice->counted = counted_slots(slice->counted);
}

const struct event_type slice_event = {
	.system = "perf_trace_counters",
	.name = TEXT("sched_switch_with_ctrs"),
	.record = RECORD_SLICE,
	.fields = slice_fields,
	.nr_fields = ARRAY_SIZE(slice_fields),
	.key = SLICE_PID,
	.parse = parse_slice,
	.finish = finish_slice,
};

enum { CONFIG_FIELD_NAMES = NR_CTRS + 2 };

static const struct event_field config_fields[] = {
	{ "cpu", "cpu=", VALUE_INT, INTO(cpu) },
	{ "ctr0", " CTR0=", VALUE_U32, INTO(config.number[0]) },
	{ "ctr1", " CTR1=", VALUE_U32, INTO(config.number[1]) },
	{ "ctr2", " CTR2=", VALUE_U32, INTO(config.number[2]) },
	{ "ctr3", " CTR3=", VALUE_U32, INTO(config.number[3]) },
	{ "ctr4", " CTR4=", VALUE_U32, INTO(config.number[4]) },
	{ "ctr5", " CTR5=", VALUE_U32, INTO(config.number[5]) },
	{ "counted", " counted=0x", VALUE_HEX, INTO(config.counted), LABEL_OPTIONAL },
	[CONFIG_FIELD_NAMES] = { "names", " names=", VALUE_WORD, INTO(text) },
};

static void finish_config(struct record *record, u32 found)
{
	record->config.named = found & BIT(CONFIG_FIELD_NAMES);
	if (record->config.named)
		record->config.counted = counted_slots(record->config.counted);
}

const struct event_type config_event = {
	.system = "perf_trace_counters",
	.name = TEXT("sched_switch_ctrs_cfg"),
	.record = RECORD_CONFIG,
	.fields = config_fields,
	.nr_fields = ARRAY_SIZE(config_fields),
	.finish = finish_config,
};

/* Vendors' text differs in all that comes between the cycles and the message. */
static bool parse_marker(const char *p, struct record *record)
{
	if (!take(&p, "CCNTR"))
		return false;
	if (!take(&p, ": ") || !take_u32(&p, &record->total_cycles))
		record->total_cycles = 0;
	if (!take_through(&p, " MSG="))
		return false;
	record->text = text_of(p);
	return record->pid >= 0;
}

/* The counts are the CPU's totals. A region's own come from its slices. */
static const struct event_field marker_fields[] = {
	{ "cctr", "CCNTR", VALUE_U32, INTO(total_cycles) },
	{ "user_string", " MSG=", VALUE_REST, INTO(text), LABEL_LATER },
	{ "common_pid", NULL, VALUE_INT, INTO(pid) },
};

const struct event_type marker_event = {
	.system = "perf_trace_counters",
	.name = TEXT("perf_trace_user"),
	.record = RECORD_MARKER,
	.fields = marker_fields,
	.nr_fields = ARRAY_SIZE(marker_fields),
	.key = 1,
	.parse = parse_marker,
};
