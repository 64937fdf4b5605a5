// SPDX-License-Identifier: GPL-2.0

#include "base/alloc.h"
#include "model/loops/survey.h"
#include "model/stacks/stacks.h"
#include "model/threads/sched-events.h"

/**
 * struct surveyed - one thread
 * @waits: its sleeps that have ended
 * @first: when it was first seen
 * @last: and last
 * @call: that of its present sleep, which began at @last
 * @place: and its place, or 0
 * @is_asleep: there is one
 * @is_stalled: it is in an uninterruptible sleep, as for I/O or memory
 * @stalled_ns: its time in those, which makes it no busier
 * @has_woken: its last wait was such a sleep, with a place
 * @is_monitor: it only watches a runtime's other threads, so nobody waits for its turns
 */
struct surveyed {
	struct thread_waits waits;
	u64 first;
	u64 last;
	u32 call;
	u64 place;
	bool is_asleep;
	bool is_stalled;
	u64 stalled_ns;
	bool has_woken;
	bool is_monitor;
};

/* @threads goes by the tasks' numbers, and @marked and @in_go by process. */
struct survey {
	struct listener listener;
	struct trace *trace;
	struct surveyed **threads;
	size_t nr;
	struct map marked;
	struct map in_go;
};

static struct survey *to_survey(struct listener *listener)
{
	return container_of(listener, struct survey, listener);
}

static void add_thread(struct survey *survey, const struct task *task, u64 time)
{
	struct surveyed *thread = zalloc(sizeof(*thread));

	while (survey->nr <= task->number) {
		survey->threads = grow(survey->threads, survey->nr, sizeof(thread));
		survey->threads[survey->nr++] = NULL;
	}
	survey->threads[task->number] = thread;
	thread->call = sleepers_find(&survey->trace->sleepers, task->pid, time);
	thread->is_asleep = thread->call != CALL_NONE;
	thread->first = thread->is_asleep ? survey->trace->sleepers.time : time;
	thread->last = thread->first;
}

/* Any event of a thread ends its sleep. */
static struct surveyed *see_awake(struct survey *survey, const struct task *task, u64 time)
{
	struct surveyed *thread;

	if (task->number >= survey->nr || !survey->threads[task->number])
		add_thread(survey, task, time);
	thread = survey->threads[task->number];
	time = time > thread->last ? time : thread->last;
	if (thread->is_asleep) {
		thread_waits_add(&thread->waits, thread->call, thread->place, time - thread->last);
		thread->has_woken = thread->place;
	}
	thread->stalled_ns += thread->is_stalled ? time - thread->last : 0;
	thread->is_asleep = false;
	thread->is_stalled = false;
	thread->last = time;
	return thread;
}

static void on_switch(struct listener *listener, const struct task_switch *change)
{
	struct surveyed *prev = see_awake(to_survey(listener), change->prev, change->time);

	prev->is_asleep = is_idle_sleep(change);
	prev->is_stalled = change->state == STATE_UNINTERRUPTIBLE;
	prev->has_woken = false;
	prev->call = change->call;
	prev->place = change->place;
	see_awake(to_survey(listener), change->next, change->time);
}

static void on_wakeup(struct listener *listener, const struct task_wakeup *wakeup)
{
	see_awake(to_survey(listener), wakeup->task, wakeup->time);
}

static void on_stack(struct listener *listener, struct stack_event *event)
{
	struct survey *survey = to_survey(listener);
	const struct stack *stack;
	struct surveyed *thread;

	if (entry_is_sample(event->entry))
		return;
	thread = see_awake(survey, event->task, event->time);
	if (!thread->has_woken || !thread_waits_may_be_lock(&thread->waits))
		return;
	stack = stack_of(survey->trace, event);
	if (stack_waits_in(stack, ROLE_LOCK))
		thread_waits_note_lock(&thread->waits);
	if (stack_waits_in(stack, ROLE_GO_PARK))
		map_get(&survey->in_go, event->task->tgid, 0, 1);
	thread->is_monitor |= stack_waits_in(stack, ROLE_GO_MONITOR);
}

static void note_marked(struct survey *survey, const struct pass_edge *edge)
{
	map_get(&survey->marked, edge->pid, 0, 1);
	if (edge->tgid)
		map_get(&survey->marked, edge->tgid, 0, 1);
}

static void on_marker(struct listener *listener, const struct marker *marker)
{
	if (marker->markup.kind == MARKUP_BEGIN || marker->markup.kind == MARKUP_ASYNC_BEGIN)
		note_marked(to_survey(listener), &marker->edge);
}

static void on_probe(struct listener *listener, const struct probe_hit *hit)
{
	note_marked(to_survey(listener), &hit->edge);
}

static void on_end(struct listener *listener)
{
	struct survey *survey = to_survey(listener);
	const struct trace *trace = survey->trace;

	for (size_t i = 0; i < survey->nr; i++)
		if (survey->threads[i] && survey->threads[i]->is_asleep)
			see_awake(survey, trace->tasks.all[i], trace->window.latest);
}

struct survey *survey_start(struct trace *trace)
{
	struct survey *survey = zalloc(sizeof(*survey));

	survey->trace = trace;
	survey->listener = (struct listener){
		.task_switch = on_switch, .wakeup = on_wakeup, .marker = on_marker,
		.probe = on_probe, .stack = on_stack, .end = on_end,
	};
	trace_listen(trace, &survey->listener);
	sched_events_start(trace);
	return survey;
}

/* The later reading may not have come to the task's name and process yet. */
static const struct task *find_surveyed(const struct survey *survey, const struct task *task)
{
	return tasks_find(&survey->trace->tasks, task->pid, task->since);
}

bool survey_is_marked(const struct survey *survey, const struct task *task)
{
	task = find_surveyed(survey, task) ?: task;
	return map_find(&survey->marked, task->tgid ?: task->pid, 0);
}

struct loop survey_loop(const struct survey *survey, const struct task *task)
{
	const struct task *known = find_surveyed(survey, task);
	const struct surveyed *thread = NULL;
	u64 life_ns;

	if (known && known->pid && known->number < survey->nr)
		thread = survey->threads[known->number];
	if (!thread || thread->is_monitor || survey_is_marked(survey, task) ||
	    text_is(*known->comm, "ctrtrace"))
		return (struct loop){ NO_LOOP };
	life_ns = thread->last - thread->first - thread->stalled_ns;
	if (map_find(&survey->in_go, known->tgid, 0))
		return loop_round_any_wait(&thread->waits, life_ns);
	return loop_choose(&thread->waits, life_ns);
}
