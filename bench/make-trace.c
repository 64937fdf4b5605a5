// SPDX-License-Identifier: GPL-2.0
/*
 * make-trace RECORDS text
 * make-trace RECORDS dat FORMATS
 *
 * Prints the same made-up trace as tracefs would, or as version 6 of trace.dat
 * with the kernel's own files from the directory FORMATS. 200 tasks take turns
 * on 8 CPUs, with cycles and three columns counted.
 */
#include <err.h>
#include <linux/types.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CPUS		8
#define TASKS_PER_CPU	25
#define PAGE		4096
#define SLICE_NS	40000
#define START_NS	5000000000000ULL

/* A ring buffer's record of sched_switch_with_ctrs, format version 1. */
struct slice {
	__u32 length_and_delta;
	__u16 type, flags;
	__s32 common_pid, old_pid, new_pid;
	__u32 cctr, ctr[6];
	__s32 prev_pid, prev_tgid;
	char prev_comm[16];
	__u32 cyc, inst, counted, ns;
};

struct page {
	__u64 time, size;
	struct slice slices[(PAGE - 16) / sizeof(struct slice)];
};

#define PER_PAGE	(sizeof(((struct page *)0)->slices) / sizeof(struct slice))

static __u64 written;

static __u64 mix(__u64 n)
{
	n = (n ^ n >> 31) * 0x9e3779b97f4a7c15ULL;
	return (n ^ n >> 29) * 0xbf58476d1ce4e5b9ULL >> 20;
}

static int pid_at(int cpu, __u64 turn)
{
	return 1000 + cpu + CPUS * (mix(turn * CPUS + cpu) % TASKS_PER_CPU);
}

static __u64 time_at(int cpu, __u64 turn)
{
	return START_NS + turn * SLICE_NS + cpu * 1000;
}

static struct slice slice_at(int cpu, __u64 turn)
{
	__u64 noise = mix(~(turn * CPUS + cpu));
	int pid = pid_at(cpu, turn);
	struct slice slice = {
		.common_pid = pid, .old_pid = pid, .new_pid = pid_at(cpu, turn + 1),
		.cctr = 20000 + noise % 160000,
		.ctr = { 9000 + noise % 190001, noise % 2003, noise % 701 },
		.prev_pid = pid, .prev_tgid = pid, .counted = 0x80000007, .ns = SLICE_NS,
	};

	slice.cyc = slice.cctr;
	slice.inst = slice.ctr[0];
	snprintf(slice.prev_comm, sizeof(slice.prev_comm), "worker%d", pid);
	return slice;
}

static void print_text(__u64 turns)
{
	for (__u64 n = 0; n < turns * CPUS; n++) {
		int cpu = n % CPUS;
		struct slice s = slice_at(cpu, n / CPUS);
		unsigned long long us = time_at(cpu, n / CPUS) / 1000;

		printf("%16s-%-7d [%03d] d..2. %5llu.%06llu: ", s.prev_comm, s.old_pid, cpu,
		       us / 1000000, us % 1000000);
		printf("sched_switch_with_ctrs: prev_pid=%d, next_pid=%d, ", s.old_pid, s.new_pid);
		printf("CCNTR: %u, CTR0: %u, CTR1: %u, CTR2: %u, CTR3: 0, CTR4: 0, CTR5: 0\n",
		       s.cctr, s.ctr[0], s.ctr[1], s.ctr[2]);
	}
}

static void put(const void *data, size_t size)
{
	written += fwrite(data, 1, size, stdout);
}

static void put_string(const char *text)
{
	put(text, strlen(text) + 1);
}

static void put_number(__u64 number, size_t size)
{
	put(&number, size);
}

static const char *put_file(const char *directory, const char *name)
{
	static char text[8192];
	size_t size;
	FILE *file;

	snprintf(text, sizeof(text), "%s/%s", directory, name);
	file = fopen(text, "r");
	if (!file)
		err(1, "%s", text);
	size = fread(text, 1, sizeof(text) - 1, file);
	text[size] = '\0';
	fclose(file);
	put_number(size, 8);
	put(text, size);
	return text;
}

static void put_task_names(void)
{
	char names[CPUS * TASKS_PER_CPU * 20], *end = names;

	for (int pid = 1000; pid < 1000 + CPUS * TASKS_PER_CPU; pid++)
		end += sprintf(end, "%d worker%d\n", pid, pid);
	put_number(end - names, 8);
	put(names, end - names);
}

/* As trace-cmd.dat.v6(5) has it. Returns the event's id. */
static int put_headers(const char *formats)
{
	int id;

	put_string("\x17\x08\x44tracing6");
	put_number(0, 1);		/* little-endian */
	put_number(8, 1);
	put_number(PAGE, 4);
	put_string("header_page");
	put_file(formats, "header_page");
	put_string("header_event");
	put_file(formats, "header_event");
	put_number(0, 4);		/* ftrace's own events */
	put_number(1, 4);		/* systems */
	put_string("perf_trace_counters");
	put_number(1, 4);		/* its events */
	id = atoi(strstr(put_file(formats, "sched_switch_with_ctrs"), "ID: ") + 4);
	put_number(0, 8);		/* kallsyms and printk formats */
	put_task_names();
	put_number(CPUS, 4);
	put_string("options  ");
	put_number(0, 2);
	put_string("flyrecord");
	return id;
}

static void put_page(int cpu, __u64 turn, __u64 turns, int id)
{
	union { struct page page; char bytes[PAGE]; } buffer = { .bytes = {} };
	struct page *page = &buffer.page;

	page->time = time_at(cpu, turn) - SLICE_NS;
	for (size_t i = 0; i < PER_PAGE && turn + i < turns; i++) {
		page->slices[i] = slice_at(cpu, turn + i);
		page->slices[i].length_and_delta = SLICE_NS << 5 | (sizeof(struct slice) / 4 - 1);
		page->slices[i].type = id;
		page->size += sizeof(struct slice);
	}
	put(&buffer, PAGE);
}

static void print_dat(__u64 turns, const char *formats)
{
	__u64 size = (turns + PER_PAGE - 1) / PER_PAGE * PAGE;
	int id = put_headers(formats);
	__u64 start = (written + CPUS * 16 + PAGE - 1) / PAGE * PAGE;

	for (int cpu = 0; cpu < CPUS; cpu++) {
		put_number(start + cpu * size, 8);
		put_number(size, 8);
	}
	while (written < start && !ferror(stdout))
		put_number(0, 1);
	for (int cpu = 0; cpu < CPUS; cpu++)
		for (__u64 turn = 0; turn < turns; turn += PER_PAGE)
			put_page(cpu, turn, turns, id);
}

int main(int argc, char **argv)
{
	if (argc == 3 && !strcmp(argv[2], "text"))
		print_text(atoll(argv[1]) / CPUS);
	else if (argc == 4 && !strcmp(argv[2], "dat"))
		print_dat(atoll(argv[1]) / CPUS, argv[3]);
	else
		errx(2, "usage: make-trace RECORDS text | make-trace RECORDS dat FORMATS");
	if (fflush(stdout) || ferror(stdout))
		err(1, "cannot write the trace");
	return 0;
}
