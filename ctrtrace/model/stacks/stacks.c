// SPDX-License-Identifier: GPL-2.0
#include <stdint.h>
#include <stdio.h>

#include "base/alloc.h"
#include "model/stacks/stacks.h"

#define MAX_STACKS	1000000
#define MAX_SITES	(2 * 256)

/* @all goes by the caller and the frame, and a stack's number is its place there. */
struct stacks {
	struct map all;
	struct map functions;
	struct code_file *unknown;
};

/* The sites of one event, the innermost first. */
struct sites {
	const struct site *at[MAX_SITES];
	u32 nr;
	bool is_cut;
};

static const struct function *function_of(struct stacks *stacks, const struct stack *caller,
					  const struct stack_frame *frame)
{
	u64 key = text_hash(*frame->file->name) * GOLDEN_RATIO;
	struct function *function;

	if (frame->name)
		key = text_hash(*frame->name) + text_is(*frame->file->path, KERNEL_FILE);
	else if (caller && !caller->function->name && caller->frame->file == frame->file)
		return caller->function;
	else if (caller)
		key += caller->function->key;

	function = map_get(&stacks->functions, key, (uintptr_t)frame->file, sizeof(*function));
	if (!function->file)
		*function = (struct function){ frame->name, frame->file, key, roles_of(frame) };
	return function;
}

static const struct stack *push(struct trace *trace, const struct stack *caller,
				const struct stack_frame *frame, bool is_cut)
{
	struct stacks *stacks = trace->stacks;
	u64 key = caller ? caller->number + 2 : is_cut;
	struct stack *stack = map_find(&stacks->all, key, (uintptr_t)frame);

	if (stack)
		return stack;
	if (stacks->all.nr == MAX_STACKS) {
		trace_warn(trace,
			   "there are over 1,000,000 different stacks, so later ones are left out; choose fewer with --from or --to");
		return NULL;
	}
	stack = map_get(&stacks->all, key, (uintptr_t)frame, sizeof(*stack));
	*stack = (struct stack){
		caller, frame, function_of(stacks, caller, frame), stacks->all.nr - 1, is_cut,
	};
	return stack;
}

static void add_kernel_sites(struct trace *trace, const struct pmu_log_stack *entry,
			     struct sites *sites)
{
	struct code_map *code = &trace->code;

	if (!code->kernel)
		code_add_file(code, text_of(KERNEL_FILE), text_of(""));
	for (u32 i = 0; i < entry_nr_kernel(entry); i++)
		sites->at[sites->nr++] = code_site(code, code->kernel,
						   entry_kernel_frame(entry, i));
}

/* With no word from the unwind tables: after a call, the register points into its own function. */
static bool link_adds_caller(const struct site *site, const struct site *link,
			     const struct pmu_log_stack *entry)
{
	const struct stack_frame *own = site->frames[site->nr - 1];
	const struct stack_frame *other = link->frames[link->nr - 1];

	if (site->link != LINK_UNKNOWN)
		return site->link == LINK_IS_CALLER;
	if (entry_nr_user(entry) > 2 && entry_user_frame(entry, 1) == entry_user_frame(entry, 2))
		return false;
	return own->file != other->file || own->name != other->name;
}

/* An address that is in no code is no return address, and what follows it is no stack. */
static void add_user_sites(struct trace *trace, const struct stack_event *event,
			   struct sites *sites)
{
	const struct pmu_log_stack *entry = event->entry;
	const struct site **first = &sites->at[sites->nr];

	for (u32 i = 0; i < entry_nr_user(entry); i++) {
		u64 address = entry_user_frame(entry, i);
		const struct site *site = code_find(&trace->code, event->task->tgid, event->time,
						    address);

		if (!site && !i)
			site = code_site(&trace->code, trace->stacks->unknown, 0);
		if (i == 1 && (!site || !link_adds_caller(*first, site, entry)))
			continue;
		if (!site) {
			/* A thread's first function returns to 0. */
			sites->is_cut |= address != -1ULL;
			return;
		}
		sites->at[sites->nr++] = site;
	}
}

const struct stack *stack_of(struct trace *trace, struct stack_event *event)
{
	const struct stack *stack = NULL;
	struct sites sites;

	if (event->stack || !window_has(&trace->window, event->time))
		return event->stack;
	if (!trace->stacks) {
		trace->stacks = zalloc(sizeof(*trace->stacks));
		trace->stacks->unknown = code_add_file(&trace->code, text_of("[unknown]"),
						       text_of(""));
	}

	sites.nr = 0;
	sites.is_cut = event->entry->shape & (PMU_LOG_STACK_KERNEL_CUT | PMU_LOG_STACK_USER_CUT);
	add_kernel_sites(trace, event->entry, &sites);
	add_user_sites(trace, event, &sites);
	while (sites.nr--) {
		for (u32 i = sites.at[sites.nr]->nr; i--;) {
			stack = push(trace, stack, sites.at[sites.nr]->frames[i], sites.is_cut);
			if (!stack)
				return NULL;
		}
	}
	event->stack = stack;
	return stack;
}

const struct stack *stack_by_number(const struct trace *trace, u32 number)
{
	return trace->stacks->all.entries[number].value;
}

bool stack_waits_in(const struct stack *stack, enum role role)
{
	for (; stack && stack->function->roles; stack = stack->caller)
		if (stack->function->roles & role)
			return true;
	return false;
}

struct text frame_label(const struct stack_frame *frame)
{
	static char label[300];

	if (frame->name)
		return *frame->name;
	snprintf(label, sizeof(label), "%.255s+0x%llx", frame->file->name->s, frame->offset);
	return text_of(label);
}
