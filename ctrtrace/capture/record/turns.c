// SPDX-License-Identifier: GPL-2.0

#include "capture/record/turns.h"
#include "code/go.h"
#include "model/loops/source.h"

/**
 * struct looping_thread - what is known of one
 * @loop: where it is in its loop
 * @waits: its sleeps that have ended
 * @first: when it was first seen
 * @call: that of its present sleep, or CALL_NONE
 * @place: its place, or 0
 * @since: when it began
 * @has_used_futex: it has slept in that call, which is where Go parks a thread
 * @is_go: its program was then seen to be in Go
 */
struct looping_thread {
	struct loop_thread loop;
	struct thread_waits waits;
	u64 first;
	u32 call;
	u64 place;
	u64 since;
	bool has_used_futex;
	bool is_go;
};

u32 turns_kinds(const struct turns *turns)
{
	if (turns->facts->loops.call)
		return BIT(SCANNED_ENTRY) | BIT(SCANNED_RETURN);
	return turns->facts->loops.is_asked ? BIT(SCANNED_SLEEP) | BIT(SCANNED_AWAKE) : 0;
}

bool turns_ignore(const struct turns *turns, const struct scanned *event)
{
	return (event->kind == SCANNED_ENTRY || event->kind == SCANNED_RETURN) &&
	       !call_is_named(event->number, turns->facts->loops.call);
}

static struct looping_thread *get_thread(struct turns *turns, const struct pass_edge *edge)
{
	struct looping_thread *thread = map_get(&turns->threads, edge->pid, 0, sizeof(*thread));

	if (!thread->first)
		*thread = (struct looping_thread){
			.loop.wait.call = NO_LOOP, .first = edge->time, .call = CALL_NONE,
		};
	return thread;
}

static void put_call(struct turns *turns, const struct scanned *event)
{
	struct loop_thread *loop = &get_thread(turns, &event->edge)->loop;

	loop->wait.call = event->number;
	if (event->kind == SCANNED_ENTRY)
		loop_source_enter(turns->builder, loop, event->number, 0, &event->edge);
	else
		loop_source_return(turns->builder, loop, &event->edge);
}

static void wake(struct turns *turns, struct looping_thread *thread, const struct pass_edge *edge)
{
	u64 life_ns = edge->time - thread->first;
	struct loop loop;

	if (thread->call == CALL_NONE)
		return;
	thread_waits_add(&thread->waits, thread->call, thread->place, edge->time - thread->since);
	if (!thread->has_used_futex && call_is_named(thread->call, "futex")) {
		thread->has_used_futex = true;
		thread->is_go = thread_is_go(edge->pid);
	}
	loop = thread->is_go ? loop_round_any_wait(&thread->waits, life_ns) :
			       loop_choose(&thread->waits, life_ns);
	if (loop.call != thread->loop.wait.call || loop.nr_places != thread->loop.wait.nr_places ||
	    memcmp(loop.places, thread->loop.wait.places, sizeof(loop.places))) {
		loop_source_stop(turns->builder, &thread->loop, edge);
		thread->loop = (struct loop_thread){
			loop, loop_waits_in(&loop, thread->call, thread->place),
		};
	}
	thread->call = CALL_NONE;
	loop_source_leave(turns->builder, &thread->loop, edge);
}

void turns_put(struct turns *turns, const struct scanned *event)
{
	struct looping_thread *thread;

	if (turns->facts->loops.call) {
		put_call(turns, event);
		return;
	}

	thread = get_thread(turns, &event->edge);
	if (event->kind == SCANNED_AWAKE) {
		wake(turns, thread, &event->edge);
		return;
	}
	thread->call = event->number;
	thread->place = event->place ?: thread->place;
	thread->since = event->edge.time;
	loop_source_enter(turns->builder, &thread->loop, thread->call, thread->place, &event->edge);
}

void turns_forget(struct turns *turns, int pid)
{
	struct looping_thread *thread = map_find(&turns->threads, pid, 0);

	if (!thread)
		return;
	thread_waits_free(&thread->waits);
	map_remove(&turns->threads, pid, 0);
}
