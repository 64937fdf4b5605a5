// SPDX-License-Identifier: GPL-2.0

#include "model/loops/source.h"
#include "model/passes/name.h"

/* Returns the open turn, or NULL. */
static struct open_pass *cut_at(struct pass_builder *builder, const struct pass_edge *edge)
{
	if (builder->cut)
		builder->cut(builder, edge);
	return pass_of_source(pass_innermost(builder, thread_owner(edge->pid)), PASS_LOOP);
}

void loop_source_enter(struct pass_builder *builder, struct loop_thread *loop, u32 call,
		       u64 place, const struct pass_edge *edge)
{
	struct open_pass *turn;

	if (!loop_waits_in(&loop->wait, call, place))
		return;
	turn = cut_at(builder, edge);
	if (turn)
		pass_end(builder, turn, edge);
	loop->is_waiting = true;
}

void loop_source_leave(struct pass_builder *builder, struct loop_thread *loop,
		       const struct pass_edge *edge)
{
	char name[64] = BETWEEN "sleeps";

	if (!loop->is_waiting)
		return;
	loop->is_waiting = false;
	if (loop->wait.call != CALL_UNKNOWN)
		strcpy(stpcpy(name, BETWEEN_CALLS), call_name(loop->wait.call));
	cut_at(builder, edge);
	pass_begin(builder, PASS_LOOP, thread_owner(edge->pid), text_of(name), edge);
}

void loop_source_stop(struct pass_builder *builder, struct loop_thread *loop,
		      const struct pass_edge *edge)
{
	struct open_pass *turn = cut_at(builder, edge);

	if (turn)
		pass_abandon(builder, turn, edge);
	loop->is_waiting = false;
}

void loop_source_return(struct pass_builder *builder, struct loop_thread *loop,
			const struct pass_edge *edge)
{
	if (!loop->is_waiting)
		loop_source_stop(builder, loop, edge);
	loop->is_waiting = true;
	loop_source_leave(builder, loop, edge);
}
