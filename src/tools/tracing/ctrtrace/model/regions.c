// SPDX-License-Identifier: GPL-2.0

#include "base/alloc.h"
#include "base/error.h"
#include "model/regions.h"

#define MAX_DEPTH	1024

struct stack {
	struct region *open;
	size_t depth;
	size_t room;
	u64 nr_losses;
};

static struct regions *to_regions(struct listener *listener)
{
	return container_of(listener, struct regions, listener);
}

/* What was lost may have been a slice of any open region, or its end. */
static void drop_broken(struct regions *regions, struct stack *stack)
{
	if (stack->nr_losses == regions->nr_losses)
		return;
	stack->nr_losses = regions->nr_losses;
	regions->nr_broken += stack->depth;
	stack->depth = 0;
}

static void on_loss(struct listener *listener, const struct record *record)
{
	to_regions(listener)->nr_losses++;
}

static void on_slice(struct listener *listener, const struct slice *slice)
{
	struct stack *stack = map_find(&to_regions(listener)->stacks, slice->task->pid, 0);

	if (stack && stack->depth)
		counts_add(&stack->open[stack->depth - 1].counts, &slice->counts);
}

/* "B|name", or atrace's "B|pid|name". */
static struct text name_of(struct text marker)
{
	struct text name = text_after(marker, 2);
	size_t digits = 0;

	while (digits < name.len && is_digit(name.s[digits]))
		digits++;
	if (digits && text_begins(text_after(name, digits), "|"))
		return text_after(name, digits + 1);
	return name;
}

static void open_region(struct regions *regions, struct stack *stack, const struct marker *marker)
{
	if (stack->depth == MAX_DEPTH)
		die("regions of pid %d are nested more than 1,024 deep; does each B| have its E?",
		    marker->task->pid);

	if (stack->depth == stack->room)
		stack->open = grow(stack->open, stack->room++, sizeof(*stack->open));
	stack->open[stack->depth++] = (struct region){
		.task = marker->task,
		.name = map_intern(&regions->trace->names, name_of(marker->text)),
		.begin = marker->time,
		.checkpointed = marker->checkpointed,
	};
}

static void close_region(struct regions *regions, struct stack *stack, const struct marker *marker)
{
	struct region *region;

	if (!stack->depth) {
		regions->nr_unopened++;
		return;
	}

	region = &stack->open[--stack->depth];
	region->end = marker->time > region->begin ? marker->time : region->begin;
	if (stack->depth)
		counts_add(&region[-1].counts, &region->counts);
	if (!region->checkpointed || !marker->checkpointed) {
		region->counts = (struct counts){ .missed = ~0U };
		regions->nr_uncounted++;
	}
	regions->closed(regions, region);
}

static void on_marker(struct listener *listener, const struct marker *marker)
{
	struct regions *regions = to_regions(listener);
	struct stack *stack = map_get(&regions->stacks, marker->task->pid, 0, sizeof(*stack));

	drop_broken(regions, stack);
	if (text_begins(marker->text, "B|"))
		open_region(regions, stack, marker);
	else if (text_is(marker->text, "E") || text_begins(marker->text, "E|"))
		close_region(regions, stack, marker);
	else if (regions->instant)
		regions->instant(regions, marker);
}

static void warn_of_unclosed(struct regions *regions)
{
	const struct region *example = NULL;
	u64 nr = 0;

	for (size_t i = 0; i < regions->stacks.nr; i++) {
		struct stack *stack = regions->stacks.entries[i].value;

		drop_broken(regions, stack);
		nr += stack->depth;
		if (stack->depth)
			example = stack->open;
	}
	if (example)
		trace_warn(regions->trace,
			   "left out %llu unmatched region%s that never ended, such as '%.64s' of pid %d",
			   nr, plural(nr), example->name->s, example->task->pid);
}

static void on_end(struct listener *listener)
{
	struct regions *regions = to_regions(listener);

	warn_of_unclosed(regions);
	if (regions->nr_unopened)
		trace_warn(regions->trace, "left out %llu unmatched end%s with no region open",
			   regions->nr_unopened, plural(regions->nr_unopened));
	if (regions->nr_broken)
		trace_warn(regions->trace, "left out %llu region%s in which records were lost",
			   regions->nr_broken, plural(regions->nr_broken));
	if (regions->nr_uncounted)
		trace_warn(regions->trace,
			   "no counts for %llu region%s: no sched_switch_with_ctrs came with the markers",
			   regions->nr_uncounted, plural(regions->nr_uncounted));
}

void regions_start(struct regions *regions, struct trace *trace)
{
	regions->trace = trace;
	regions->listener = (struct listener){
		.slice = on_slice, .marker = on_marker, .loss = on_loss, .end = on_end,
	};
	trace_listen(trace, &regions->listener);
}
