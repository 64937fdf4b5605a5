// SPDX-License-Identifier: GPL-2.0

#include <stdint.h>

#include "model/threads/threads.h"

void threads_observe(struct threads *threads, struct observer *observer)
{
	struct observer **link = &threads->observers;

	while (*link)
		link = &(*link)->next;
	*link = observer;
}

struct thread_cpu *threads_cpu(struct threads *threads, int number)
{
	struct thread_cpu *cpu = threads->cpus[number];

	if (cpu)
		return cpu;
	cpu = zalloc(sizeof(*cpu));
	cpu->number = number;
	cpu->idle.task = trace_task(threads->trace, 0, 0, (struct text){});
	cpu->idle.actor.name = cpu->idle.task->comm;
	threads->cpus[number] = cpu;
	return cpu;
}

const struct actor *threads_actor(struct threads *threads, enum actor_kind kind, int pid,
				  const struct text *name)
{
	struct actor *actor = map_get(&threads->actors, (uintptr_t)name, (u64)pid << 2 | kind,
				      sizeof(*actor));

	*actor = (struct actor){ kind, pid, name };
	return actor;
}

void thread_update(const struct threads *threads, struct thread *thread)
{
	const struct task *task = thread->task;

	thread->actor.name = task->comm;
	thread->life = task->life;
	if (!thread->selected)
		thread->selected = trace_selects(threads->trace, task->pid, task->tgid);
}

struct thread *threads_create(struct threads *threads, const struct task *task, u64 time)
{
	struct thread **latest = map_get(&threads->by_pid, task->pid, 0, sizeof(*latest));
	struct thread *thread = zalloc(sizeof(*thread));

	if (*latest)
		(*latest)->dead = true;
	*latest = thread;
	thread->task = task;
	thread->actor.pid = task->pid;
	thread->first = time;
	thread->open = (struct stretch){ .begin = time, .kind = TIME_UNKNOWN };
	thread_update(threads, thread);

	threads->all = grow(threads->all, threads->nr, sizeof(thread));
	threads->all[threads->nr++] = thread;
	return thread;
}

struct thread *threads_latest(const struct threads *threads, int pid)
{
	struct thread **latest = map_find(&threads->by_pid, pid, 0);

	return latest ? *latest : NULL;
}

/* A task's life also ends at sched_process_exit, but the thread runs on for a while. */
struct thread *threads_get(struct threads *threads, const struct task *task, u64 time)
{
	struct thread *thread = threads_latest(threads, task->pid);

	if (!thread || thread->dead ||
	    (thread->life != task->life && thread->open.kind != TIME_RUNNING))
		return threads_create(threads, task, time);
	return thread;
}

void thread_spend(struct threads *threads, struct thread *thread, enum time_kind kind, u64 end)
{
	struct stretch *stretch = &thread->open;

	if (end <= stretch->begin)
		return;
	stretch->kind = kind;
	stretch->end = end;
	thread->time[kind] += threads_within_window(threads, stretch->begin, end);
	if (stretch->begin < threads->gaps.end)
		thread->recent.gap_ns += any_gaps_within(&threads->gaps, stretch->begin, end);
	observers_notify(threads, spent, thread, stretch);
	stretch->begin = end;
	stretch->irq_ns = 0;
}
