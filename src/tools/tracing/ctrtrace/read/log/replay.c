// SPDX-License-Identifier: GPL-2.0

#include "read/log/replay.h"

static struct trace *trace_of(const struct replay *replay)
{
	return replay->context->common->trace;
}

static const struct task *current_task(const struct replay *replay)
{
	return replay->context->current->task;
}

static u64 trace_time(const struct replay *replay, u64 time)
{
	return log_clock_advance(&replay->context->common->clock, time);
}

static u32 current_call(const struct context *context)
{
	const struct thread *thread = context->current->thread;

	return thread->epoch == context->common->epoch ? thread->call : CALL_UNKNOWN;
}

static void set_call(struct context *context, u32 call)
{
	context->current->thread->call = call;
	context->current->thread->epoch = context->common->epoch;
}

/*
 * An entry that closes a span may tell what the span was in. But a task that is
 * preempted on its way out of a call still has that call's number.
 */
static u32 call_before(struct context *context, const u32 *item)
{
	if (!(context->details & DETAIL_SYSCALL))
		return CALL_UNKNOWN;
	if (item_type(item) == ITEM_SYS_ENTER)
		return CALL_NONE;

	if (current_call(context) == CALL_UNKNOWN &&
	    (item_type(item) == ITEM_SYS_EXIT ||
	     (item_type(item) == ITEM_SWITCH && item_kind(item) != STATE_RUNNABLE &&
	      item_kind(item) != STATE_PREEMPTED)))
		set_call(context, item_call(item));
	return current_call(context);
}

static void add_to_slice(struct replay *replay, struct cpu_span *span)
{
	replay->own.slices += span->counts.slices;
	span->counts.slices = 0;
	counts_add(span->irq ? &replay->irqs : &replay->own, &span->counts);
}

/* Returns whether a slice ends there too. */
static inline bool close_span(struct replay *replay, const u32 *item, u64 *time)
{
	struct context *context = replay->context;
	struct cpu_span span;
	bool ends_slice = context_take_span(context, item, &span);

	span.end = trace_time(replay, context->time);
	span.call = call_before(context, item);
	trace_deliver_span(trace_of(replay), &span);

	if (trace_of(replay)->needs_slices)
		add_to_slice(replay, &span);
	replay->in_slice = true;
	*time = span.end;
	return ends_slice;
}

static void deliver_slice(struct replay *replay, u64 time, bool checkpoint)
{
	struct slice slice = {
		.task = current_task(replay), .cpu = replay->context->cpu, .end = time,
		.checkpoint = checkpoint, .counts = replay->own, .own = &replay->own,
	};

	if (replay->irqs.counted) {
		counts_add(&slice.counts, &replay->irqs);
		replay->irqs = (struct counts){};
	}
	trace_deliver_slice(trace_of(replay), &slice);
	replay->own = (struct counts){};
}

static void close_slice(struct replay *replay, u64 time, bool checkpoint)
{
	if (replay->own.counted || replay->irqs.counted)
		deliver_slice(replay, time, checkpoint);
	replay->in_slice = false;
}

static inline void notify_irq(struct replay *replay, const struct irq *irq, bool entry, u64 time)
{
	if (irq)
		trace_notify_followers(trace_of(replay), irq, &(struct irq_edge){
			replay->context->cpu, time, current_task(replay), irq, entry,
		});
}

static void replay_switch(struct replay *replay, const u32 *item, u64 time)
{
	struct context *context = replay->context;
	struct task *prev = context->current->task;
	struct task_switch change = {
		.cpu = context->cpu, .time = time, .prev = prev,
		.state = item_kind(item), .iowait = *item >> 16 & CALL_IOWAIT,
		.call = item_call(item),
	};

	while (context->depth)
		notify_irq(replay, context->handlers[--context->depth], false, time);
	notify_irq(replay, context->softirq, false, time);

	context_switch(context, item);
	change.next = current_task(replay);
	trace_notify_followers(trace_of(replay), task_switch, &change);
	notify_irq(replay, context->softirq, true, time);
	prev->life += item_ends_task(item);
}

static void replay_wakeup(struct replay *replay, const u32 *item)
{
	struct context *context = replay->context;
	const struct batch_task *woken = &context->tasks[item_argument(item)];
	struct task_wakeup wakeup = {
		.cpu = context->cpu, .time = trace_time(replay, context->time + item_ns(item)),
		.task = woken->task, .kind = item_kind(item), .current = current_task(replay),
	};

	if (wakeup.kind == WAKEUP_BY_SOFTIRQ)
		wakeup.irq = context->softirq;
	else if (wakeup.kind == WAKEUP_BY_IRQ && context->depth)
		wakeup.irq = context_irq(context);

	if (wakeup.kind == WAKEUP_OF_NEW_TASK) {
		woken->task->life++;
		woken->thread->epoch = 0;
	}
	trace_notify_followers(trace_of(replay), wakeup, &wakeup);
}

static void replay_marker(struct replay *replay, const u32 *item, u64 time)
{
	const u32 *faults = item + span_words(replay->context->width);
	struct marker marker = {
		.task = current_task(replay), .cpu = replay->context->cpu, .time = time,
		.text = item_text(item, replay->context->width), .checkpointed = true,
		.has_faults = true, .minor_faults = faults[0], .major_faults = faults[1],
	};

	trace_deliver_marker(trace_of(replay), &marker);
}

/* The number at the exit is not to be trusted: execve and sigreturn forget theirs. */
static void replay_call(struct replay *replay, const u32 *item, u64 time)
{
	struct context *context = replay->context;
	struct call_edge edge = {
		.cpu = context->cpu, .time = time, .task = current_task(replay),
		.call = item_call(item), .entry = item_type(item) == ITEM_SYS_ENTER,
	};

	if (!edge.entry && current_call(context) != CALL_NONE &&
	    current_call(context) != CALL_UNKNOWN)
		edge.call = current_call(context);
	set_call(context, edge.entry ? edge.call : CALL_NONE);
	context->entered = edge.entry;
	trace_notify_followers(trace_of(replay), call, &edge);
}

static void replay_span(struct replay *replay, const u32 *item)
{
	struct context *context = replay->context;
	u64 time;
	bool ends_slice = close_span(replay, item, &time);

	if (ends_slice)
		close_slice(replay, time, item_type(item) != ITEM_SWITCH);

	switch (item_type(item)) {
	case ITEM_SWITCH:
		replay_switch(replay, item, time);
		break;
	case ITEM_IRQ_ENTRY:
		notify_irq(replay, context_enter_irq(context, item, replay->end), true, time);
		break;
	case ITEM_IRQ_EXIT:
		notify_irq(replay, context_exit_irq(context, item), false, time);
		break;
	case ITEM_MARKER:
		/* A copy ends none. */
		if (ends_slice)
			replay_marker(replay, item, time);
		break;
	case ITEM_SYS_ENTER:
	case ITEM_SYS_EXIT:
		replay_call(replay, item, time);
		break;
	default:
		break;
	}
}

void replay_resume(struct replay *replay)
{
	struct context *context = replay->context;
	struct cpu_state state = {
		.cpu = context->cpu, .time = trace_time(replay, context->time),
		.task = current_task(replay), .softirq = context->softirq,
		.irq = context->depth ? context_irq(context) : NULL, .details = context->details,
	};

	context->common->epoch++;
	trace_notify(trace_of(replay), resume, &state);
}

void replay_suspend(struct replay *replay)
{
	if (replay->in_slice)
		close_slice(replay, trace_time(replay, replay->context->time), true);
	replay->context->common->epoch++;
}

static inline const u32 *next_entry(const u32 *item, const u32 *end)
{
	while (item < end && item_type(item) < ITEM_SWITCH)
		item += item_words(item, 0);
	return item;
}

static void describe_up_to(struct replay *replay, const u32 *entry)
{
	for (; replay->item < entry; replay->item += item_words(replay->item, 0))
		context_describe(replay->context, replay->item);
}

bool replay_until(struct replay *replay, u64 limit, u64 until, u64 *due)
{
	struct context *context = replay->context;
	const u32 *entry;

	while ((entry = next_entry(replay->item, replay->end)) < replay->end) {
		u64 time = context->time + item_ns(entry);

		if (time > limit || log_clock_convert(&context->common->clock, time) > until) {
			*due = time;
			return true;
		}
		describe_up_to(replay, entry);
		if (item_type(entry) == ITEM_WAKEUP) {
			replay_wakeup(replay, entry);
			replay->item = entry + WAKEUP_WORDS;
		} else {
			replay_span(replay, entry);
			replay->item = entry + item_words(entry, context->width);
		}
	}
	describe_up_to(replay, entry);
	return false;
}
