// SPDX-License-Identifier: GPL-2.0

#include <stdint.h>

#include "read/instances.h"

static void keep_early_loss(struct instances *instances, const struct text *name,
			    const struct record *record)
{
	struct record *kept = map_get(&instances->early_losses, (uintptr_t)name, record->cpu,
				      sizeof(*kept));

	kept->type = RECORD_LOSS;
	kept->cpu = record->cpu;
	kept->time = record->time;
	kept->loss.count += record->loss.count;
	kept->loss.uncounted |= record->loss.uncounted;
	kept->loss.full |= record->loss.full;
}

/* With no instance chosen, any of the losses may be why the trace has nothing. */
static void put_early_losses(struct instances *instances, struct trace *trace)
{
	struct map *losses = &instances->early_losses;

	for (size_t i = 0; i < losses->nr; i++)
		if (!instances->chosen || losses->entries[i].a == (uintptr_t)instances->chosen)
			trace_put(trace, losses->entries[i].value);
	map_clear(losses);
}

bool instances_admit(struct instances *instances, struct trace *trace, struct text name,
		     const struct record *record)
{
	window_start(&trace->window, record->time);
	if (record->type == RECORD_BATCH) {
		trace->nr_unread_batches++;
		return false;
	}
	if (is_of_scheduler(record))
		return instances->chosen && text_equal(*instances->chosen, name);
	/* Our binary slices have their own names. */
	if (record->type == RECORD_NAMES)
		return !(trace->tracers.chosen & FORM_COMPLETE);
	if (record->type == RECORD_PLAIN_MARKER) {
		if (!instances->marked)
			instances->marked = map_intern(&trace->names, name);
		return text_equal(*instances->marked, name);
	}

	if (!instances->chosen) {
		instances->chosen = map_intern(&trace->names, name);
		put_early_losses(instances, trace);
	}
	if (text_equal(*instances->chosen, name))
		return true;

	instances->nr_left_out++;
	return false;
}

void instances_put_loss(struct instances *instances, struct trace *trace, struct text name,
			const struct record *record)
{
	if (!instances->chosen)
		keep_early_loss(instances, map_intern(&trace->names, name), record);
	else if (text_equal(*instances->chosen, name))
		trace_put(trace, record);
}

void instances_end(struct instances *instances, struct trace *trace)
{
	put_early_losses(instances, trace);
}
