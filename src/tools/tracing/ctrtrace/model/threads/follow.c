// SPDX-License-Identifier: GPL-2.0

#include "model/threads/cpus.h"
#include "model/threads/follow.h"
#include "model/threads/waits.h"

/* CPUs' clocks may differ a little, and so events may seem out of order. */
#define CLOCK_SKEW_NS	NSEC_PER_MSEC

static struct threads *to_threads(struct listener *listener)
{
	return container_of(listener, struct threads, listener);
}

static void advance(struct threads *threads, u64 time)
{
	if (time > threads->now)
		threads->now = time;
	else if (threads->now - time > CLOCK_SKEW_NS)
		threads->nr_late++;
}

/* Every event shows which task has its CPU. */
static struct thread_cpu *see(struct threads *threads, int number, u64 time,
			      const struct task *task)
{
	struct thread_cpu *cpu = threads->cpus[number];

	advance(threads, time);
	if (!cpu || !cpu->current || cpu->current->task != task) {
		cpu = threads_cpu(threads, number);
		cpu_occupy(threads, cpu, task, threads->now, false);
	}
	cpu->last = threads->now;
	return cpu;
}

static void on_switch(struct listener *listener, const struct task_switch *change)
{
	struct threads *threads = to_threads(listener);
	struct thread_cpu *cpu = see(threads, change->cpu, change->time, change->prev);
	struct thread *prev = cpu_vacate(threads, cpu, threads->now);

	if (prev != &cpu->idle)
		wait_begin(threads, prev, change);
	cpu_occupy(threads, cpu, change->next, threads->now, true);
}

static void on_wakeup(struct listener *listener, const struct task_wakeup *wakeup)
{
	struct threads *threads = to_threads(listener);
	struct thread_cpu *cpu = see(threads, wakeup->cpu, wakeup->time, wakeup->current);
	struct thread *thread;

	if (!wakeup->task->pid)
		return;
	thread = wakeup->kind == WAKEUP_OF_NEW_TASK ?
		 threads_create(threads, wakeup->task, threads->now) :
		 threads_get(threads, wakeup->task, threads->now);
	wait_wake(threads, thread, cpu);
}

static void end_thread(struct threads *threads, struct thread *thread)
{
	if (!thread->dead && thread->life == thread->task->life)
		thread_update(threads, thread);
	if (!thread->dead)
		wait_cut(threads, thread);
}

static void on_end(struct listener *listener)
{
	struct threads *threads = to_threads(listener);
	bool switches = threads->trace->details & DETAIL_SWITCH;

	for (int i = 0; i < MAX_CPUS; i++)
		if (threads->cpus[i])
			cpu_vacate(threads, threads->cpus[i],
				   switches ? threads->now : threads->cpus[i]->last);
	for (size_t i = 0; i < threads->nr; i++)
		end_thread(threads, threads->all[i]);

	if (threads->nr_breaks && switches)
		trace_warn(threads->trace,
			   "a switch is missing in %llu place%s, so some time is unknown: the trace was filtered, paused or lost records",
			   threads->nr_breaks, plural(threads->nr_breaks));
	if (threads->nr_late)
		trace_warn(threads->trace,
			   "%llu event%s came over 1 ms out of order, so times are not exact",
			   threads->nr_late, plural(threads->nr_late));
}

void follow_threads(struct threads *threads, struct trace *trace)
{
	threads->trace = trace;
	threads->listener = (struct listener){
		.task_switch = on_switch, .wakeup = on_wakeup, .end = on_end,
	};
	trace_listen(trace, &threads->listener);
}
