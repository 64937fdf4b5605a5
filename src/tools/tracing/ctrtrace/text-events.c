// SPDX-License-Identifier: GPL-2.0
/* The text of each event, as our kernels and the vendors' print it. */

#include "scan.h"
#include "text.h"

/* Takes ", KEY: N" or " KEY=N", if that comes next. */
static inline __inlined bool take_count(const char **p, const char *key,
					struct slice_record *slice, int slot)
{
	const char *s = *p + (**p == ',');

	if (!take(&s, key) || !(take(&s, ": ") || take(&s, "=")) ||
	    !take_u64(&s, &slice->value[slot]))
		return false;
	slice->present |= BIT(slot);
	*p = s;
	return true;
}

static bool parse_counts(const char *p, struct slice_record *slice)
{
	u64 all = 0;

	if (!take_count(&p, " CCNTR", slice, SLOT_CYCLES) ||
	    !take_count(&p, " CTR0", slice, 0) || !take_count(&p, " CTR1", slice, 1) ||
	    !take_count(&p, " CTR2", slice, 2) || !take_count(&p, " CTR3", slice, 3))
		return false;

	if (take_count(&p, " CTR4", slice, 4)) {
		if (!take_count(&p, " CTR5", slice, 5))
			return false;
	} else if (!take_count(&p, " L2CTR0", slice, SLOT_L2CTR0) ||
		   !take_count(&p, " L2CTR1", slice, SLOT_L2CTR1)) {
		return false;
	}

	if (*p && take_count(&p, " CYC", slice, SLOT_AMU_CYCLES)) {
		if (!take_count(&p, " INST", slice, SLOT_AMU_INSTRUCTIONS))
			return false;
		take_count(&p, " STALL", slice, SLOT_AMU_STALLS);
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
	record->type = RECORD_SLICE;
	record->pid = pid;
	slice->present = 0;
	slice->complete = false;
	return take_int(&p, &slice->next_pid) && parse_counts(p, slice);
}

static bool parse_config(const char *p, const char *end, struct record *record)
{
	struct config_record *config = &record->config;
	char key[] = " CTR0=";

	record->type = RECORD_CONFIG;
	if (!take(&p, "cpu=") || !take_int(&p, &record->cpu) || record->cpu >= MAX_CPUS)
		return false;
	for (int i = 0; i < NR_CTRS; i++, key[4]++)
		if (!take(&p, key) || !take_u32(&p, &config->number[i]))
			return false;

	config->named = take(&p, " counted=0x");
	if (!config->named)
		return !*p || *p == ' ';
	if (!take_hex(&p, &config->counted) || !take(&p, " names="))
		return false;

	config->counted = counted_slots(config->counted);
	record->text = (struct text){ p, end - p };
	record->text = text_split(&record->text, ' ');
	return true;
}

/* The counts are the CPU's totals. A region's own come from its slices. */
static bool parse_marker(const char *p, const char *end, struct record *record)
{
	if (!take(&p, "CCNTR") || !take_through(&p, " MSG=") || record->pid < 0)
		return false;
	record->type = RECORD_MARKER;
	record->text = (struct text){ p, end - p };
	return true;
}

static bool take_device(const char **p, struct record *record)
{
	if (!take_through(p, " dev="))
		return false;
	record->text = (struct text){ *p, strcspn(*p, " ") };
	*p += record->text.len;
	return true;
}

static bool parse_job(const char *p, const char *end, struct record *record)
{
	if (!take_through(&p, " fence=") || !take_u64(&p, &record->gpu.context) ||
	    !take(&p, ":") || !take_u64(&p, &record->gpu.seqno) ||
	    !take(&p, " pid=") || !take_int(&p, &record->pid) ||
	    !take(&p, " tgid=") || !take_int(&p, &record->tgid) || !take(&p, " comm="))
		return false;
	record->comm = (struct text){ p, end - p };
	return true;
}

static bool parse_gpu_event(const char *p, const char *end, struct record *record)
{
	record->type = RECORD_GPU_EVENT;
	if (!take(&p, "event=") || !take_u32(&p, &record->gpu.id) || !take_device(&p, record) ||
	    !take_through(&p, " failed="))
		return false;
	record->gpu.failed = *p != '0';
	return parse_job(p, end, record);
}

static bool parse_gpu_counter(const char *p, const char *end, struct record *record)
{
	record->type = RECORD_GPU_COUNTER;
	return take(&p, "event ") && take_u32(&p, &record->gpu.id) && take_device(&p, record) &&
	       take_through(&p, " source=0x") && take_hex(&p, &record->gpu.source) &&
	       take(&p, " count=") && take_u64(&p, &record->gpu.value) && parse_job(p, end, record);
}

static bool parse_gpu_level(const char *p, struct record *record)
{
	bool negative;

	record->type = RECORD_GPU_LEVEL;
	if (!take(&p, "event ") || !take_u32(&p, &record->gpu.id) || !take(&p, " = "))
		return false;
	negative = take(&p, "-");
	if (!take_u64(&p, &record->gpu.value))
		return false;
	if (negative)
		record->gpu.value = -record->gpu.value;
	return take_device(&p, record);
}

static inline __inlined bool take_event(const char **p, const char *name)
{
	if (!take(p, name))
		return false;
	skip_spaces(p);
	return true;
}

/* Adds to @record, which has what the line's header said. */
enum parsed parse_event(struct text event, struct record *record)
{
	const char *p = event.s, *end = p + event.len;
	bool whole;

	if (take_event(&p, "sched_switch_with_ctrs:"))
		whole = parse_slice(p, record);
	else if (take_event(&p, "sched_switch_ctrs_cfg:"))
		whole = parse_config(p, end, record);
	else if (take_event(&p, "perf_trace_user:"))
		whole = parse_marker(p, end, record);
	else if (*p != 'm' || !strstr(p, " dev="))
		/* Arm's own driver has events of the same names, which name no job. */
		return NOT_OURS;
	else if (take_event(&p, "mali_timeline_event:"))
		whole = parse_gpu_event(p, end, record);
	else if (take_event(&p, "mali_hw_counter:"))
		whole = parse_gpu_counter(p, end, record);
	else if (take_event(&p, "mali_sw_counter:"))
		whole = parse_gpu_level(p, record);
	else
		return NOT_OURS;

	return whole ? PARSED : DAMAGED;
}
