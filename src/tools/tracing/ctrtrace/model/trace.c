// SPDX-License-Identifier: GPL-2.0

#include "base/alloc.h"
#include "model/trace.h"

#define MAX_HELD	32768
#define MAX_HELD_TEXT	512

struct trace *trace_create(const char *column_names)
{
	struct trace *trace = zalloc(sizeof(*trace));

	columns_init(&trace->columns);
	trace->naming = (struct naming){ .columns = &trace->columns, .warnings = &trace->warnings };
	if (column_names)
		naming_give(&trace->naming, column_names);
	return trace;
}

/* Listeners get each event in the order in which they were added. */
void trace_listen(struct trace *trace, struct listener *listener)
{
	struct listener **link = &trace->listeners;

	while (*link)
		link = &(*link)->next;
	*link = listener;
}

void trace_unlisten(struct trace *trace, struct listener *listener)
{
	struct listener **link = &trace->listeners;

	while (*link != listener)
		link = &(*link)->next;
	*link = listener->next;
}

struct cpu *trace_cpu(struct trace *trace, int number)
{
	while (trace->nr_cpus <= number) {
		trace->cpus = grow(trace->cpus, trace->nr_cpus, sizeof(*trace->cpus));
		trace->cpus[trace->nr_cpus++] = (struct cpu){};
	}
	return &trace->cpus[number];
}

static const struct task *update_task(struct trace *trace, const struct record *record)
{
	struct task *task = map_get(&trace->tasks, record->pid, 0, sizeof(*task));

	task->pid = record->pid;
	if (record->tgid)
		task->tgid = record->tgid;
	if (record->pid && record->comm.s && !(task->comm && text_equal(*task->comm, record->comm)))
		task->comm = map_intern(&trace->names, record->comm);
	else if (!task->comm)
		task->comm = map_intern(&trace->names, text_of(record->pid ? "<...>" : "<idle>"));
	return task;
}

/* Text has no lengths, but a slice began when the one before it ended. */
static void find_length(struct trace *trace, const struct cpu *cpu, const struct record *record,
			struct counts *counts)
{
	bool follows = cpu->running && cpu->pid == record->pid && cpu->since <= record->time;

	if (cpu->running && !follows)
		trace->missing.nr_gaps++;

	if (record->slice.complete)
		counts->value[COLUMN_NS] = record->slice.ns;
	else if (follows && !trace->in_ticks)
		counts->value[COLUMN_NS] = record->time - cpu->since;
	else
		return;
	counts->counted |= BIT(COLUMN_NS);
}

static void deliver_slice(struct trace *trace, const struct record *record)
{
	struct cpu *cpu = trace_cpu(trace, record->cpu);
	struct slice slice;

	slice.task = update_task(trace, record);
	slice.cpu = record->cpu;
	slice.end = record->time;
	slice.checkpoint = record->slice.next_pid == record->pid;
	layout_count(&cpu->layout, &trace->naming, &record->slice, &slice.counts);
	find_length(trace, cpu, record, &slice.counts);
	slice.counts.missed = ~slice.counts.counted;

	cpu->running = true;
	cpu->checkpointed = slice.checkpoint;
	cpu->pid = record->slice.next_pid;
	cpu->since = record->time;
	trace->nr_slices++;

	for (struct listener *listener = trace->listeners; listener; listener = listener->next)
		if (listener->slice)
			listener->slice(listener, &slice);
}

static void deliver_marker(struct trace *trace, const struct record *record)
{
	struct cpu *cpu = trace_cpu(trace, record->cpu);
	struct marker marker = {
		.task = update_task(trace, record),
		.time = record->time,
		.text = record->text,
		.checkpointed = cpu->checkpointed && cpu->pid == record->pid,
	};

	cpu->checkpointed = false;
	trace->nr_markers++;
	for (struct listener *listener = trace->listeners; listener; listener = listener->next)
		if (listener->marker)
			listener->marker(listener, &marker);
}

static void deliver_loss(struct trace *trace, const struct record *record)
{
	struct cpu *cpu = trace_cpu(trace, record->cpu);

	cpu->running = false;
	cpu->checkpointed = false;
	missing_add_loss(&trace->missing, &record->loss);
	for (struct listener *listener = trace->listeners; listener; listener = listener->next)
		if (listener->loss)
			listener->loss(listener, record);
}

static void deliver_gpu(struct trace *trace, const struct record *record)
{
	trace->nr_gpu_records++;
	for (struct listener *listener = trace->listeners; listener; listener = listener->next)
		if (listener->gpu)
			listener->gpu(listener, record);
}

static void deliver(struct trace *trace, const struct record *record)
{
	switch (record->type) {
	case RECORD_SLICE:
		deliver_slice(trace, record);
		break;
	case RECORD_CONFIG:
		layout_configure(&trace_cpu(trace, record->cpu)->layout, &trace->columns, record);
		break;
	case RECORD_MARKER:
		deliver_marker(trace, record);
		break;
	case RECORD_LOSS:
		deliver_loss(trace, record);
		break;
	case RECORD_GPU_EVENT:
	case RECORD_GPU_COUNTER:
	case RECORD_GPU_LEVEL:
		deliver_gpu(trace, record);
		break;
	case RECORD_FORK:
		break;
	}
}

static void note_names(struct trace *trace, struct text names)
{
	if (!trace->common_names)
		trace->common_names = text_dup(names);
	else if (!text_is(names, trace->common_names))
		trace->names_differ = true;
}

static void mark_configured(struct trace *trace, struct cpu *cpu)
{
	trace->nr_waiting -= cpu->waiting;
	cpu->waiting = false;
	cpu->configured = true;
}

static void look_ahead(struct trace *trace, const struct record *record)
{
	struct cpu *cpu = trace_cpu(trace, record->cpu);

	if (record->type == RECORD_CONFIG && record->config.named)
		note_names(trace, record->text);
	if (cpu->configured)
		return;

	if (record->type == RECORD_CONFIG) {
		layout_configure(&cpu->layout, &trace->columns, record);
		mark_configured(trace, cpu);
	} else if (record->type == RECORD_SLICE && !cpu->waiting) {
		cpu->waiting = true;
		trace->nr_waiting++;
	}
}

static void hold(struct trace *trace, const struct record *record)
{
	struct record *copy;

	trace->held = grow(trace->held, trace->nr_held, sizeof(*trace->held));
	copy = &trace->held[trace->nr_held++];
	*copy = *record;
	if (copy->comm.s)
		copy->comm.s = text_dup(copy->comm);
	if (copy->text.s)
		copy->text.s = text_dup(copy->text);
}

static void release_held(struct trace *trace)
{
	for (struct cpu *cpu = trace->cpus; trace->nr_waiting; cpu++) {
		if (!cpu->waiting)
			continue;
		if (trace->common_names && !trace->names_differ)
			layout_name(&cpu->layout, &trace->columns, text_of(trace->common_names));
		mark_configured(trace, cpu);
	}

	for (size_t i = 0; i < trace->nr_held; i++) {
		deliver(trace, &trace->held[i]);
		release((char *)trace->held[i].comm.s);
		release((char *)trace->held[i].text.s);
	}
	trace->nr_held = 0;
}

/*
 * In a buffer that has wrapped, a CPU's first slices come before the record
 * that says what their columns mean. So from a slice on such a CPU, all records
 * wait until that one comes, or until it is plain that it will not.
 */
void trace_put(struct trace *trace, const struct record *record)
{
	look_ahead(trace, record);

	if (trace->nr_waiting && trace->nr_held < MAX_HELD &&
	    record->comm.len + record->text.len <= MAX_HELD_TEXT) {
		hold(trace, record);
		return;
	}
	if (trace->nr_held || trace->nr_waiting)
		release_held(trace);
	deliver(trace, record);
}

static void warn_of_uncounted_cpus(struct trace *trace)
{
	int first = 0, nr = 0;

	for (int i = trace->nr_cpus - 1; i >= 0; i--) {
		const struct layout *layout = &trace->cpus[i].layout;

		if ((layout->stated & BIT(SLOT_CYCLES)) && !layout->counted) {
			first = i;
			nr++;
		}
	}
	if (nr)
		trace_warn(trace, "nothing is counted on %d CPU%s, from CPU %d; what ran there is missing",
			   nr, plural(nr), first);
}

void trace_flush(struct trace *trace)
{
	release_held(trace);
	missing_warn_of_loss(&trace->missing, &trace->warnings);
	warn_of_uncounted_cpus(trace);
	if (!trace->filtered)
		missing_warn_of_gaps(&trace->missing, &trace->warnings);
	if (trace->in_ticks)
		trace_warn(trace, "the trace's clock does not count in seconds, so times are unknown");
	if (trace->columns.overflowed)
		trace_warn(trace, "the trace has over %d different columns; later ones are left out",
			   MAX_COLUMNS - 1);
}

void trace_end(struct trace *trace)
{
	trace_flush(trace);
	for (struct listener *listener = trace->listeners; listener; listener = listener->next)
		if (listener->end)
			listener->end(listener);
}
