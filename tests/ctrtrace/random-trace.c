// SPDX-License-Identifier: GPL-2.0
/*
 * random-trace SEED FORM: plays a random schedule, with nested regions, and
 * prints it as one tool or vendor would. What ctrtrace should make of it goes to
 * file descriptor 3, as JSON. None of this shares code with ctrtrace.
 */
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array)	((int)(sizeof(array) / sizeof((array)[0])))
#define NR_STEPS	3000
#define CPUS		4
#define NR_REGIONS	5
#define MAX_DEPTH	6

enum form { TRACEFS, TGID, NO_FLAGS, TRACE_CMD, PERF, WALT, NR_FORMS };

/* Bytes, and how JSON must give them. */
static const char * const pieces[][2] = {
	{ "a", "a" }, { " b", " b" }, { "-", "-" }, { ":", ":" }, { ",", "," }, { "7", "7" },
	{ "-1 [000]", "-1 [000]" }, { " (3)", " (3)" }, { " prev_pid=4", " prev_pid=4" },
	{ "\"", "\\\"" }, { "\\", "\\\\" }, { "\033", "\\u001b" }, { "\xff", "\\\\xff" },
	{ "\xc3\xa9", "\\u00e9" }, { "#", "#" }, { "/2", "/2" }, { "%s", "%s" }, { "\t", "\\t" },
};

static struct task {
	int pid;
	char comm[16], json[128];
	unsigned long long slices, cycles, events;
	bool running;
	int depth;
	struct { int region; unsigned long long cycles; } open[MAX_DEPTH];
} tasks[12], *current[CPUS];

static struct {
	int nr;
	unsigned long long cycles[NR_STEPS], begin[NR_STEPS];
	const struct task *task[NR_STEPS];
} regions[NR_REGIONS];

static enum form form;
static unsigned long long now = 1000000;

static int below(int limit)
{
	return random() % limit;
}

static void name_task(struct task *task)
{
	task->comm[0] = 't';
	task->json[0] = 't';
	for (int left = below(8); left; left--) {
		const char * const *piece = pieces[below(COUNT(pieces))];

		if (strlen(task->comm) + strlen(piece[0]) >= sizeof(task->comm))
			continue;
		strcat(task->comm, piece[0]);
		strcat(task->json, piece[1]);
	}
}

static void print_header(int cpu, const char *event)
{
	const struct task *task = current[cpu];

	now += below(500);
	printf(form == PERF ? "%16s %5d " : "%16s-%-7d ", task->comm, task->pid);
	if (form == TGID)
		printf(task->pid % 2 ? "(-------) " : "(%7d) ", task->pid);
	printf("[%03d] %s%5llu.%06llu: ", cpu,
	       form == TRACEFS || form == TGID || form == WALT ? "dNh2. " : "",
	       now / 1000000, now % 1000000);
	printf(form == PERF ? " perf_trace_counters:%s " : form == TRACE_CMD ? "%-22s " : "%s ",
	       event);
}

static void switch_to(int cpu, struct task *next)
{
	struct task *task = current[cpu];
	unsigned int cycles = (unsigned int)random() << 1 >> below(32), events = below(1000);

	print_header(cpu, "sched_switch_with_ctrs:");
	if (form == WALT)
		printf("prev_comm=%s prev_pid=%d prev_state=S ==> next_comm=%s next_pid=%d ",
		       task->comm, task->pid, next->comm, next->pid);
	else
		printf("prev_pid=%d, next_pid=%d, ", task->pid, next->pid);
	printf(form == WALT ? "CCNTR=%u CTR0=0 CTR1=0 CTR2=0 CTR3=0 CTR4=0 CTR5=%u\n" :
	       "CCNTR: %u, CTR0: 0, CTR1: 0, CTR2: 0, CTR3: 0, CTR4: 0, CTR5: %u\n",
	       cycles, events);

	task->slices++;
	task->cycles += cycles;
	task->events += events;
	task->running = false;
	next->running = true;
	current[cpu] = next;
}

static void mark(int cpu)
{
	struct task *task = current[cpu];
	int region = below(NR_REGIONS);

	switch_to(cpu, task);
	print_header(cpu, "perf_trace_user:");
	printf("CCNTR: 1, CTR0: 2, CTR1: 3, CTR2: 4, CTR3: 5, CTR4: 6, CTR5: 7, MSG=");
	if (below(MAX_DEPTH) >= task->depth) {
		printf(below(2) ? "B|%d MSG=\n" : "B|99|%d MSG=\n", region);
		task->open[task->depth].region = region;
		task->open[task->depth++].cycles = task->cycles;
		return;
	}
	puts(below(2) ? "E" : "E|99");
	region = task->open[--task->depth].region;
	regions[region].task[regions[region].nr] = task;
	regions[region].begin[regions[region].nr] = task->open[task->depth].cycles;
	regions[region].cycles[regions[region].nr++] =
		task->cycles - task->open[task->depth].cycles;
}

static void step(void)
{
	struct task *next = &tasks[below(COUNT(tasks))];
	int cpu = below(CPUS);

	if (!below(10)) {
		print_header(cpu, "print:");
		puts("x-1 [000] 1.000000: sched_switch_with_ctrs: prev_pid=1");
	} else if (next->running) {
		mark(cpu);
	} else {
		switch_to(cpu, next);
	}
}

/* The cycles of the passes that are not inside a later one of the same name. */
static unsigned long long sum_outermost(int region)
{
	unsigned long long sum = 0;

	for (int i = 0; i < regions[region].nr; i++) {
		bool inside = false;

		for (int j = i + 1; j < regions[region].nr; j++)
			inside |= regions[region].task[j] == regions[region].task[i] &&
				  regions[region].begin[j] <= regions[region].begin[i];
		sum += inside ? 0 : regions[region].cycles[i];
	}
	return sum;
}

static void print_answer(FILE *out)
{
	fputs("{\"tasks\": [", out);
	for (int i = 0; i < COUNT(tasks); i++)
		fprintf(out, "%s[%d, \"%s\", %llu, %llu, %llu]", i ? ", " : "", tasks[i].pid,
			tasks[i].json, tasks[i].slices, tasks[i].cycles, tasks[i].events);
	fputs("], \"regions\": [", out);
	for (int i = 0; i < NR_REGIONS; i++) {
		fputs(i ? ", [" : "[", out);
		for (int pass = 0; pass < regions[i].nr; pass++)
			fprintf(out, "%s%llu", pass ? ", " : "", regions[i].cycles[pass]);
		putc(']', out);
	}
	fputs("], \"sums\": [", out);
	for (int i = 0; i < NR_REGIONS; i++)
		fprintf(out, "%s%llu", i ? ", " : "", sum_outermost(i));
	fputs("]}\n", out);
}

int main(int argc, char **argv)
{
	FILE *answer = fdopen(3, "w");

	if (argc != 3 || !answer || atoi(argv[2]) >= NR_FORMS)
		errx(2, "usage: random-trace SEED FORM 3>ANSWER");
	srandom(atoi(argv[1]));
	form = atoi(argv[2]);

	for (int i = 0; i < COUNT(tasks); i++) {
		tasks[i].pid = (i ? tasks[i - 1].pid : 0) + 1 + below(1 << (i + 8));
		name_task(&tasks[i]);
	}
	for (int cpu = 0; cpu < CPUS; cpu++) {
		current[cpu] = &tasks[cpu];
		tasks[cpu].running = true;
	}
	for (int i = 0; i < NR_STEPS; i++)
		step();
	print_answer(answer);
	return 0;
}
