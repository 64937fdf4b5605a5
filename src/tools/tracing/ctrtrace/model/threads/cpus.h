/* SPDX-License-Identifier: GPL-2.0 */
/* A thread's time on a CPU. */
#ifndef CTRTRACE_MODEL_THREADS_CPUS_H
#define CTRTRACE_MODEL_THREADS_CPUS_H

#include "model/threads/threads.h"

/* Unless it was @switched to, nobody knows since when @task has had the CPU. */
void cpu_occupy(struct threads *threads, struct thread_cpu *cpu, const struct task *task,
		u64 time, bool switched);
/* Ends its thread's stretch, and lets that run on. */
void cpu_spend(struct threads *threads, struct thread_cpu *cpu, u64 end);
/* Returns the thread that had the CPU, or NULL. What that does from now on is unknown. */
struct thread *cpu_vacate(struct threads *threads, struct thread_cpu *cpu, u64 time);

#endif
