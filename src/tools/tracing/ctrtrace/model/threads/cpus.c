// SPDX-License-Identifier: GPL-2.0

#include "model/threads/cpus.h"
#include "model/threads/waits.h"

void cpu_spend(struct threads *threads, struct thread_cpu *cpu, u64 end)
{
	thread_spend(threads, cpu->current, TIME_RUNNING, end);
}

struct thread *cpu_vacate(struct threads *threads, struct thread_cpu *cpu, u64 time)
{
	struct thread *thread = cpu->current;

	if (thread) {
		cpu_spend(threads, cpu, time);
		thread->open.kind = TIME_UNKNOWN;
	}
	cpu->current = NULL;
	return thread;
}

/* The trace did not tell when this CPU's thread left it. */
static void break_off(struct threads *threads, struct thread_cpu *cpu)
{
	threads->nr_breaks += !!cpu_vacate(threads, cpu, cpu->last);
}

void cpu_occupy(struct threads *threads, struct thread_cpu *cpu, const struct task *task,
		u64 time, bool switched)
{
	struct thread *thread = task->pid ? threads_get(threads, task, time) : &cpu->idle;

	break_off(threads, cpu);
	if (task->pid) {
		if (thread->open.kind == TIME_RUNNING)
			break_off(threads, threads->cpus[thread->open.cpu]);
		if (switched)
			wait_end(threads, thread, cpu->number, time);
		else
			wait_end_unseen(threads, thread, time);
		thread_update(threads, thread);
	}

	thread->woken = false;
	thread->woken_early = false;
	thread->open = (struct stretch){
		.begin = time > thread->open.begin ? time : thread->open.begin,
		.kind = TIME_RUNNING, .cpu = cpu->number, .place = thread->open.place,
	};
	cpu->current = thread;
}
