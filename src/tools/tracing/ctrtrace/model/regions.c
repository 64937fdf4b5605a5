// SPDX-License-Identifier: GPL-2.0

#include <stdint.h>

#include "base/alloc.h"
#include "model/regions.h"

#define MAX_DEPTH	1024
#define MAX_WAITING	8192

/* One thread's open regions. Once it is full, it is a ring that begins at @bottom. */
struct stack {
	struct region *open;
	size_t bottom;
	size_t depth;
	size_t room;
	u64 nr_losses;
	u32 life;
	const struct task *task;
};

static struct region *region_at(const struct stack *stack, size_t level)
{
	return &stack->open[(stack->bottom + level) % MAX_DEPTH];
}

static struct regions *to_regions(struct listener *listener)
{
	return container_of(listener, struct regions, listener);
}

/* What was lost may have been the end of any open region. Nor can another thread end one. */
static void drop_stale(struct regions *regions, struct stack *stack)
{
	if (stack->nr_losses != regions->nr_losses)
		regions->nr_broken += stack->depth;
	else if (stack->life != stack->task->life)
		regions->nr_orphaned += stack->depth;
	else
		return;

	stack->nr_losses = regions->nr_losses;
	stack->life = stack->task->life;
	stack->depth = 0;
}

static void on_loss(struct listener *listener, const struct record *record)
{
	to_regions(listener)->nr_losses++;
}

static void on_slice(struct listener *listener, const struct slice *slice)
{
	struct stack *stack = map_find(&to_regions(listener)->stacks, slice->task->pid, 0);
	struct region *region;

	if (!stack || !stack->depth)
		return;
	region = region_at(stack, stack->depth - 1);
	counts_add(&region->counts, &slice->counts);
	if (!slice->checkpoint || slice->cpu != region->cpu)
		region->cpu = ANY_CPU;
}

/* The kernel makes a space of the NUL or CR that a program ends its marker with. */
static struct text trim_end(struct text text)
{
	while (text.len && (u8)text.s[text.len - 1] <= ' ')
		text.len--;
	return text;
}

/* "B|name", or atrace's "B|pid|name". */
static struct text name_of(struct text marker)
{
	struct text name = trim_end(text_after(marker, 2));
	size_t digits = 0;

	while (digits < name.len && is_digit(name.s[digits]))
		digits++;
	if (digits && text_begins(text_after(name, digits), "|"))
		return text_after(name, digits + 1);
	return name;
}

static void open_region(struct regions *regions, struct stack *stack, const struct marker *marker)
{
	const struct text *name = map_intern(&regions->trace->names, name_of(marker->text));

	if (stack->depth == MAX_DEPTH) {
		stack->bottom++;
		stack->depth--;
		regions->nr_buried++;
	}

	if (!marker->plain)
		map_get(&regions->counted, (uintptr_t)name, 0, 1);
	if (stack->depth == stack->room)
		stack->open = grow(stack->open, stack->room++, sizeof(*stack->open));
	*region_at(stack, stack->depth++) = (struct region){
		.task = marker->task,
		.name = name,
		.begin = marker->time,
		.cpu = marker->cpu,
		.checkpointed = marker->checkpointed,
	};
}

static void release_region(struct regions *regions, struct region *region)
{
	region->gaps = missing_of_task(&regions->trace->missing, region->task->pid, region->cpu,
				       region->begin, region->end);
	region->counts.lacking = region->gaps;

	/* A length from text takes in the whole of such a gap. */
	if (region->gaps & GAP_HIDDEN) {
		region->counts.counted &= ~BIT(COLUMN_NS);
		region->counts.missed |= BIT(COLUMN_NS);
	}
	regions->closed(regions, region);
}

static void release_oldest(struct regions *regions, bool provisional)
{
	struct region *region = &regions->waiting[regions->nr_released++ % MAX_WAITING];

	region->provisional = provisional;
	release_region(regions, region);
}

/*
 * A gap shows only when its CPU's records resume. By then, a thread that was there
 * for a while may have ended many regions on other CPUs.
 */
static void release_when_sure(struct regions *regions, struct region *region)
{
	if (region->cpu != ANY_CPU || (regions->prompt && !regions->trace->missing.foreseen)) {
		release_region(regions, region);
		return;
	}

	if (regions->nr_waited < MAX_WAITING)
		regions->waiting = grow(regions->waiting, regions->nr_waited, sizeof(*region));
	else
		release_oldest(regions, true);
	regions->waiting[regions->nr_waited++ % MAX_WAITING] = *region;
}

static void add_inner(struct region *outer, const struct region *inner)
{
	counts_add(&outer->counts, &inner->counts);
	if (outer->cpu != inner->cpu)
		outer->cpu = ANY_CPU;
}

/* A program may mark a region in both ways, and then only the one with counts is kept. */
static bool is_counted(const struct regions *regions, const struct region *region)
{
	return map_find(&regions->counted, (uintptr_t)region->name, 0);
}

static void close_region(struct regions *regions, struct stack *stack, const struct marker *marker)
{
	struct region *region;

	if (!stack->depth) {
		regions->nr_unopened++;
		return;
	}

	region = region_at(stack, --stack->depth);
	region->end = marker->time > region->begin ? marker->time : region->begin;
	if (stack->depth)
		add_inner(region_at(stack, stack->depth - 1), region);
	if (marker->plain && is_counted(regions, region))
		return;
	if (!region->checkpointed || !marker->checkpointed) {
		region->counts = (struct counts){ .missed = ~0U };
		regions->nr_uncounted++;
	}
	release_when_sure(regions, region);
}

static void on_marker(struct listener *listener, const struct marker *marker)
{
	struct regions *regions = to_regions(listener);
	struct stack *stack = map_get(&regions->stacks, marker->task->pid, marker->plain,
				      sizeof(*stack));

	stack->task = marker->task;
	drop_stale(regions, stack);
	if (text_begins(marker->text, "B|"))
		open_region(regions, stack, marker);
	else if (text_is(trim_end(marker->text), "E") || text_begins(marker->text, "E|"))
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

		drop_stale(regions, stack);
		nr += stack->depth;
		if (stack->depth)
			example = region_at(stack, 0);
	}
	if (example)
		trace_warn(regions->trace,
			   "left out %llu unmatched region%s that never ended, such as '%.64s' of pid %d",
			   nr, plural(nr), example->name->s, example->task->pid);
}

static void on_end(struct listener *listener)
{
	struct regions *regions = to_regions(listener);

	while (regions->nr_released < regions->nr_waited)
		release_oldest(regions, false);

	warn_of_unclosed(regions);
	if (regions->nr_buried)
		trace_warn(regions->trace,
			   "left out the %llu oldest region%s of threads with over 1,024 open; does each B| have its E?",
			   regions->nr_buried, plural(regions->nr_buried));
	if (regions->nr_orphaned)
		trace_warn(regions->trace, "left out %llu region%s whose thread ended first",
			   regions->nr_orphaned, plural(regions->nr_orphaned));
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
