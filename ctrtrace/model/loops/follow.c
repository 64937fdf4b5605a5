// SPDX-License-Identifier: GPL-2.0

#include "base/alloc.h"
#include "model/loops/follow.h"
#include "model/loops/survey.h"

static struct loop_follower *to_follower(struct listener *listener)
{
	return container_of(listener, struct loop_follower, listener);
}

static bool wants_loops(const struct trace *trace)
{
	return trace->loops.call || trace->loops.survey;
}

/* Then a call that does not sleep ends a turn too. */
static bool follows_calls(const struct trace *trace)
{
	return trace->loops.call && (trace->details & DETAIL_SYSCALL);
}

/* 32-bit tasks have other numbers, so the user's call is known by its name. */
static void match_call(const struct trace *trace, struct loop_thread *loop, u32 call)
{
	if (trace->loops.call &&
	    (loop->wait.call == NO_LOOP || ((call ^ loop->wait.call) & CALL_ARM32)) &&
	    call_is_named(call, trace->loops.call))
		loop->wait.call = call;
}

static struct pass_edge edge_of(const struct trace *trace, const struct task *task, int cpu,
				u64 time)
{
	return (struct pass_edge){
		.pid = task->pid, .tgid = task->tgid, .task = task, .cpu = cpu, .time = time,
		.selected = trace_selects_event(trace, task->pid, task->tgid, time),
		.counted = trace->logged,
	};
}

static void add_thread(struct loop_follower *follower, const struct task *task, u64 time)
{
	const struct trace *trace = follower->trace;
	u32 first_call = sleepers_find(&trace->sleepers, task->pid, time);
	struct loop_thread *loop = zalloc(sizeof(*loop));

	while (follower->nr <= task->number) {
		follower->threads = grow(follower->threads, follower->nr, sizeof(loop));
		follower->threads[follower->nr++] = NULL;
	}
	follower->threads[task->number] = loop;
	loop->wait.call = NO_LOOP;
	if (!trace->loops.call)
		loop->wait = survey_loop(trace->loops.survey, task);
	match_call(trace, loop, first_call);
	loop->is_waiting = loop_waits_in(&loop->wait, first_call, 0);
}

/* Returns NULL for a task whose turns nobody wants. */
static struct loop_thread *loop_of(struct loop_follower *follower, const struct task *task,
				   u64 time)
{
	if (!wants_loops(follower->trace) || !task->pid ||
	    !trace_selects(follower->trace, task->pid, task->tgid))
		return NULL;
	if (task->number >= follower->nr || !follower->threads[task->number])
		add_thread(follower, task, time);
	return follower->threads[task->number];
}

static void leave_wait(struct loop_follower *follower, const struct task *task, int cpu, u64 time)
{
	struct loop_thread *loop = loop_of(follower, task, time);
	struct pass_edge edge;

	if (!loop || !loop->is_waiting)
		return;
	edge = edge_of(follower->trace, task, cpu, time);
	loop_source_leave(follower->builder, loop, &edge);
	follower->has_turns = true;
}

static void on_switch(struct listener *listener, const struct task_switch *change)
{
	struct loop_follower *follower = to_follower(listener);
	struct loop_thread *loop = loop_of(follower, change->prev, change->time);
	const struct trace *trace = follower->trace;

	if (loop) {
		struct pass_edge edge = edge_of(trace, change->prev, change->cpu, change->time);

		if (change->state == STATE_DEAD || change->state == STATE_ZOMBIE) {
			loop_source_stop(follower->builder, loop, &edge);
		} else if (!follows_calls(trace) && is_idle_sleep(change)) {
			match_call(trace, loop, change->call);
			loop_source_enter(follower->builder, loop, change->call, change->place,
					  &edge);
		}
	}
	if (!follows_calls(trace))
		leave_wait(follower, change->next, change->cpu, change->time);
}

static void on_wakeup(struct listener *listener, const struct task_wakeup *wakeup)
{
	if (!follows_calls(to_follower(listener)->trace))
		leave_wait(to_follower(listener), wakeup->task, ANY_CPU, wakeup->time);
}

static void on_call(struct listener *listener, const struct call_edge *call)
{
	struct loop_follower *follower = to_follower(listener);
	struct loop_thread *loop = loop_of(follower, call->task, call->time);
	struct pass_edge edge;

	if (!loop || !follows_calls(follower->trace))
		return;
	match_call(follower->trace, loop, call->call);
	edge = edge_of(follower->trace, call->task, call->cpu, call->time);
	if (call->entry) {
		loop_source_enter(follower->builder, loop, call->call, 0, &edge);
	} else if (call->call == loop->wait.call && loop->wait.call != NO_LOOP) {
		loop_source_return(follower->builder, loop, &edge);
		follower->has_turns = true;
	}
}

void loop_follower_start(struct loop_follower *follower, struct trace *trace,
			 struct pass_builder *builder)
{
	*follower = (struct loop_follower){
		{ .task_switch = on_switch, .wakeup = on_wakeup, .call = on_call }, trace, builder,
	};
	trace_listen(trace, &follower->listener);
}

void loop_follower_warn(const struct loop_follower *follower)
{
	struct trace *trace = follower->trace;
	const char *call = trace->loops.call;

	if (call && !trace->logged)
		trace_warn(trace, "only the log tells of system calls; try --loop auto");
	else if (call && (~trace->details | trace->details_lacked) & DETAIL_SYSCALL)
		trace_warn(trace,
			   "the log lacks the source syscall, so a call of %s ends a pass only if it sleeps; record with --loop",
			   call);
	if (call && trace->logged && !follower->has_turns)
		trace_warn(trace, "no thread returned from %s; --by syscall shows the calls", call);
	else if (!call && trace->loops.is_asked && !follower->has_turns)
		trace_warn(trace, "no process without markers has a loop round a wait");
}

void loop_follower_stop(struct loop_follower *follower)
{
	trace_unlisten(follower->trace, &follower->listener);
	for (size_t i = 0; i < follower->nr; i++)
		release(follower->threads[i]);
	release(follower->threads);
}
