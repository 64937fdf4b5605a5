// SPDX-License-Identifier: GPL-2.0
/*
 * In a buffer that has wrapped, a CPU's first slices come before the record
 * that says what their columns mean. So from a slice on such a CPU, all records
 * wait until that one comes, or until it is plain that it will not.
 */

#include "trace.h"

#define MAX_HELD	32768
#define MAX_HELD_TEXT	512

static void note_names(struct trace *trace, struct text names)
{
	if (!trace->common_names)
		trace->common_names = text_dup(names);
	else if (!text_is(names, trace->common_names))
		trace->names_differ = true;
}

static void settle(struct trace *trace, struct cpu *cpu)
{
	trace->nr_waiting -= cpu->waiting;
	cpu->waiting = false;
	cpu->settled = true;
}

static void look_ahead(struct trace *trace, const struct record *record)
{
	struct cpu *cpu = trace_cpu(trace, record->cpu);

	if (record->type == RECORD_CONFIG && record->config.named)
		note_names(trace, record->text);
	if (cpu->settled)
		return;

	if (record->type == RECORD_CONFIG) {
		layout_configure(&cpu->layout, &trace->columns, record);
		settle(trace, cpu);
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

void trace_release_held(struct trace *trace)
{
	for (struct cpu *cpu = trace->cpus; trace->nr_waiting; cpu++) {
		if (!cpu->waiting)
			continue;
		if (trace->common_names && !trace->names_differ)
			layout_name(&cpu->layout, &trace->columns, text_of(trace->common_names));
		settle(trace, cpu);
	}

	for (size_t i = 0; i < trace->nr_held; i++) {
		trace_deliver(trace, &trace->held[i]);
		release((char *)trace->held[i].comm.s);
		release((char *)trace->held[i].text.s);
	}
	trace->nr_held = 0;
}

void trace_put(struct trace *trace, const struct record *record)
{
	look_ahead(trace, record);

	if (trace->nr_waiting && trace->nr_held < MAX_HELD &&
	    record->comm.len + record->text.len <= MAX_HELD_TEXT) {
		hold(trace, record);
		return;
	}
	if (trace->nr_held || trace->nr_waiting)
		trace_release_held(trace);
	trace_deliver(trace, record);
}
