// SPDX-License-Identifier: GPL-2.0
/*
 * random-threads SEED text|log whole|lossy: plays a random schedule, with migrations,
 * interrupts, reused pids, and wake-ups that come before the switch. It prints that as
 * tracefs would, or as a script for make-log. File descriptor 3 gets, for the time of each
 * marker, its thread's true times so far. None of this shares code with ctrtrace.
 */
#include <err.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NR_STEPS	2500
#define CPUS		3
#define THREADS		7

#define SWITCH_FORMAT	"sched_switch: prev_comm=t%d prev_pid=%d prev_prio=120 prev_state=%c ==> " \
			"next_comm=t%d next_pid=%d next_prio=120"

enum state { RUNNING, IRQ, RUNNABLE, BLOCKED, DEAD };

static struct thread {
	int pid;
	enum state state;
	int depth;
	long long us[DEAD + 1];
} threads[THREADS], idle;

static struct cpu {
	struct thread *current;
	bool in_irq;
	bool losing;
} cpus[CPUS];

static bool as_log, lossy;
static long long now;
static int nr_passes;
static FILE *answer;

static int below(int limit)
{
	return random() % limit;
}

static void pass_time(int us)
{
	now += us;
	for (int i = 0; i < THREADS; i++)
		threads[i].us[threads[i].state] += us;
}

static void emit(const struct cpu *cpu, const char *format, ...)
{
	int pid = cpu->current->pid;
	va_list args;

	if (cpu->losing && !as_log)
		return;
	if (as_log)
		printf("cpu %td; until %lld000; ", cpu - cpus, now);
	else
		printf("%15s%d-%-7d [%03td] d.%c2. %5lld.%06lld: ", "t", pid, pid, cpu - cpus,
		       cpu->in_irq ? 'h' : '.', 1000 + now / 1000000, now % 1000000);
	va_start(args, format);
	vprintf(format, args);
	va_end(args);
	putchar('\n');
}

static struct thread *find(enum state state)
{
	for (int i = 0, first = below(THREADS); i < THREADS; i++)
		if (threads[(first + i) % THREADS].state == state)
			return &threads[(first + i) % THREADS];
	return NULL;
}

static void switch_out(struct cpu *cpu, char letter, enum state state)
{
	struct thread *prev = cpu->current, *next = find(RUNNABLE) ?: &idle;

	if (prev == next)
		return;
	if (as_log)
		emit(cpu, "switch %d %c", next->pid, letter);
	else
		emit(cpu, SWITCH_FORMAT, prev->pid, prev->pid, letter, next->pid, next->pid);
	prev->state = state;
	next->state = RUNNING;
	cpu->current = next;
}

static void tell_wake(const struct cpu *cpu, const struct thread *thread, bool new)
{
	if (as_log)
		emit(cpu, "wakeup %d%s", thread->pid, new ? " new" : "");
	else
		emit(cpu, "sched_wak%s: comm=t%d pid=%d prio=120 target_cpu=000",
		     new ? "eup_new" : "ing", thread->pid, thread->pid);
}

static void wake(const struct cpu *cpu, struct thread *thread)
{
	if (!thread)
		return;
	tell_wake(cpu, thread, thread->state == DEAD);
	if (thread->state == DEAD)
		thread->depth = 0;
	thread->state = RUNNABLE;
}

/* Either the thread then leaves its CPU as if to sleep, or it does not notice. */
static void wake_early(const struct cpu *cpu, struct cpu *other)
{
	if (other == cpu || other->current == &idle || other->in_irq)
		return;
	tell_wake(cpu, other->current, false);
	pass_time(1 + below(5));
	if (below(2))
		switch_out(other, 'S', RUNNABLE);
}

static void toggle_irq(struct cpu *cpu)
{
	if (as_log)
		emit(cpu, cpu->in_irq ? "irq-end" : "irq 11 timer");
	else
		emit(cpu, cpu->in_irq ? "irq_handler_exit: irq=11 ret=handled" :
					"irq_handler_entry: irq=11 name=timer");
	cpu->in_irq = !cpu->in_irq;
	cpu->current->state = cpu->in_irq ? IRQ : RUNNING;
}

static void mark(const struct cpu *cpu)
{
	struct thread *thread = cpu->current;
	const char *event = as_log ? "trace_marker" : "tracing_mark_write:";

	if (thread == &idle)
		return;
	if (below(3) >= thread->depth) {
		emit(cpu, "%s B|1|%c", event, 'a' + below(3));
		thread->depth++;
	} else {
		emit(cpu, "%s E|1", event);
		thread->depth--;
		nr_passes++;
	}
	fprintf(answer, "\"%lld\": [%lld, %lld, %lld, %lld],\n", 1000000000 + now,
		thread->us[RUNNING], thread->us[IRQ], thread->us[RUNNABLE], thread->us[BLOCKED]);
}

/* The kernel tells of a loss only with the CPU's next record. */
static void toggle_loss(struct cpu *cpu)
{
	if (as_log)
		emit(cpu, cpu->losing ? "checkpoint; drop lost" : "checkpoint; batch");
	else if (cpu->losing)
		printf("CPU:%td [LOST 9 EVENTS]\n", cpu - cpus);
	cpu->losing = !cpu->losing;
}

static void step(void)
{
	struct cpu *cpu = &cpus[below(CPUS)];
	int choice = below(100);

	pass_time(1 + below(200));
	if (lossy && !below(cpu->losing ? 6 : 120))
		toggle_loss(cpu);

	if (choice < 20)
		wake(cpu, find(BLOCKED));
	else if (cpu->in_irq || choice < 27)
		toggle_irq(cpu);
	else if (choice < 32)
		wake_early(cpu, &cpus[below(CPUS)]);
	else if (choice < 36)
		wake(cpu, find(DEAD));
	else if (choice < 37 && cpu->current != &idle)
		switch_out(cpu, 'X', DEAD);
	else if (choice < 52 && cpu->current != &idle)
		switch_out(cpu, "SD"[below(2)], BLOCKED);
	else if (choice < 70 && find(RUNNABLE))
		switch_out(cpu, 'R', RUNNABLE);
	else
		mark(cpu);
}

int main(int argc, char **argv)
{
	answer = fdopen(3, "w");
	if (argc != 4 || !answer)
		errx(2, "usage: random-threads SEED text|log whole|lossy 3>ANSWER");
	srandom(atoi(argv[1]));
	as_log = !strcmp(argv[2], "log");
	lossy = !strcmp(argv[3], "lossy");

	for (int i = 0; i < THREADS; i++) {
		threads[i] = (struct thread){ i + 1, DEAD };
		if (as_log)
			printf("task %d t%d\n", i + 1, i + 1);
	}
	for (int i = 0; i < CPUS; i++)
		cpus[i].current = &idle;

	fputs("{", answer);
	for (int i = 0; i < NR_STEPS; i++)
		step();
	for (int i = 0; i < CPUS; i++)
		if (cpus[i].losing)
			toggle_loss(&cpus[i]);
	fprintf(answer, "\"passes\": %d}\n", nr_passes);
	return 0;
}
