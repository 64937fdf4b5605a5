// SPDX-License-Identifier: GPL-2.0
/* What the log has beyond slices: each thing is there as often as it happened. */
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/utsname.h>

#include "lib/harness.h"

#define TIMES		50

static int call_of(const struct entry *entry)
{
	return entry->argument >> PMU_LOG_CALL_SHIFT;
}

static int own_call(int number)
{
	return sizeof(long) == 4 ? number | PMU_LOG_CALL_ARM32 : number;
}

static int count_entries(const struct trace *trace, enum pmu_log_type type, int kind, int argument)
{
	const struct entry *entry;
	int count = 0;

	for_each_entry(entry, trace)
		count += entry->type == type && entry->kind == kind &&
			 (argument == ANY || entry->argument == argument);
	return count;
}

static void nap_often(void)
{
	int i;

	for (i = 0; i < TIMES; i++)
		nap(MSEC);
}

TEST(atrace_section_in_a_storm)
{
	struct instance *instance = start_log("default");
	unsigned long loops = loops_for(20 * MSEC);
	pid_t rival = spawn_spinner(), task;
	const struct entry *entry;
	struct trace *trace;
	int handlers = 0;

	ftrace_marker_fd();
	task = spawn(atrace_loop, loops);
	storm(task);
	stop_task(rival);
	trace = take_records(instance);
	EXPECT_TRUE(trace_is_whole(trace));
	EXPECT_GT(sum_slices(between_markers(trace, task), rival, ANY).column[0], 0);
	EXPECT_TRUE(shows_loop(marked_sum(trace, task), 0, loops));
	for_each_entry(entry, trace) {
		if (entry->type != PMU_LOG_IRQ_EXIT || entry->kind != PMU_LOG_HARDIRQ ||
		    entry->task.pid != task)
			continue;
		handlers++;
		EXPECT_GT(entry->column[CCTR], 0);
		if (exact())
			EXPECT_EQ(0, entry->column[0]);
	}
	EXPECT_GE(handlers, 20);
}

TEST(neither_cuts_the_others_slices)
{
	struct instance *log = start_log("all"), *events = new_instance();
	unsigned long loops = loops_for(20 * MSEC);
	struct sum from_events, from_log;
	pid_t task;

	SKIP_WITHOUT_EVENTS(return);
	enable(events, SLICES | MARKERS);
	task = spawn(marked_loop, loops);
	storm(task);
	from_events = marked_sum(take_records(events), task);
	from_log = marked_sum(take_records(log), task);
	EXPECT_TRUE(shows_loop(from_events, 0, loops));
	EXPECT_TRUE(shows_loop(from_log, 0, loops));
	EXPECT_EQ(from_events.switches + 1, from_events.slices);
	EXPECT_EQ(from_events.switches, from_log.switches);
}

/* home_cpu()'s figure in the line of /proc/interrupts or /proc/softirqs that has @label. */
static __s64 kernels_count(char *table, const char *label)
{
	char *field = strstr(table, text(" %s:", label)) ?: strstr(table, text("\n%s:", label));
	char *heading = strsep(&(char *){ text("%s", table) }, "\n");
	__s64 count = 0;
	int column;

	if (!field)
		die("no line for %s in:\n%s", label, table);
	*strstr(heading, text("CPU%d ", home_cpu())) = '\0';
	field = strchr(field, ':') + 1;
	for (column = occurrences(heading, "CPU"); column >= 0; column--)
		count = strtoll(field, &field, 10);
	return count;
}

/* One of those files, read just outside and just inside two flushes. */
struct tables {
	char *outer[2], *inner[2];
};

static struct trace *nap_between_reads(const char *path, struct tables *tables)
{
	struct instance *instance = start_log("irq");
	struct trace *trace;

	tables->outer[0] = read_file(path);
	take_records(instance);
	tables->inner[0] = read_file(path);
	nap_often();
	tables->inner[1] = read_file(path);
	trace = take_records(instance);
	tables->outer[1] = read_file(path);
	return trace;
}

static bool agrees(const struct tables *tables, const char *label, int count)
{
	__s64 least = kernels_count(tables->inner[1], label) -
		      kernels_count(tables->inner[0], label);
	__s64 most = kernels_count(tables->outer[1], label) -
		     kernels_count(tables->outer[0], label);

	note("%s: %d in the log, and %lld to %lld in /proc", label, count, least, most);
	return least <= count && count <= most;
}

static const struct entry *handler_that_woke(const struct trace *trace, pid_t task)
{
	const struct entry *entry, *handler = NULL;

	for_each_entry(entry, trace) {
		if (entry->type == PMU_LOG_IRQ_ENTRY && entry->kind == PMU_LOG_HARDIRQ)
			handler = entry;
		if (entry->type == PMU_LOG_SWITCH && entry->other.pid == task &&
		    handler && handler->string)
			return handler;
	}
	die("no interrupt came before a switch to task %d", task);
}

TEST(timer_interrupts)
{
	struct tables tables;
	struct trace *trace = nap_between_reads("/proc/interrupts", &tables);
	const struct entry *timer = handler_that_woke(trace, getpid());
	int entries = count_entries(trace, PMU_LOG_IRQ_ENTRY, PMU_LOG_HARDIRQ, timer->argument);

	EXPECT_TRUE(agrees(&tables, text("%d", timer->argument), entries));
	EXPECT_EQ(entries, count_entries(trace, PMU_LOG_IRQ_EXIT, PMU_LOG_HARDIRQ,
					 timer->argument));
	/* A real machine may wake a CPU from deep idle by some other way. */
	if (emulated()) {
		EXPECT_STREQ("arch_timer", timer->string);
		EXPECT_GE(entries, TIMES);
	}
}

TEST(softirqs)
{
	static const char * const names[] = {
		"HI", "TIMER", "NET_TX", "NET_RX", "BLOCK", "IRQ_POLL", "TASKLET", "SCHED",
		"HRTIMER", "RCU",
	};
	struct tables tables;
	struct trace *trace = nap_between_reads("/proc/softirqs", &tables);
	size_t i;

	EXPECT_GT(count_entries(trace, PMU_LOG_IRQ_ENTRY, PMU_LOG_SOFTIRQ, ANY), 0);
	for (i = 0; i < ARRAY_SIZE(names); i++)
		EXPECT_TRUE(agrees(&tables, names[i],
				   count_entries(trace, PMU_LOG_IRQ_EXIT, PMU_LOG_SOFTIRQ, i)));
}

static bool shows_step(__s64 instructions, const struct step *step)
{
	return instructions_match(instructions, step_instructions(step->loops));
}

TEST(system_calls)
{
	struct instance *instance = start_log("syscall");
	int i, entries = 0, exits = 0;
	const struct entry *entry;
	struct step steps[TIMES];
	__s64 since_call = 0;
	struct trace *trace;

	for (i = 0; i < TIMES; i++)
		steps[i] = (struct step) { {}, 1000 + i, __NR_getppid };
	run_steps(steps, TIMES);
	trace = take_records(instance);

	for_each_entry(entry, trace) {
		bool ours = call_of(entry) == own_call(__NR_getppid) && entry->task.pid == getpid();

		since_call += entry->task.pid == getpid() ? entry->column[0] : 0;
		if (ours && entry->type == PMU_LOG_SYS_ENTER) {
			if (entries)
				EXPECT_TRUE(shows_step(since_call, &steps[entries - 1]));
			entries++;
			since_call = 0;
		}
		exits += ours && entry->type == PMU_LOG_SYS_EXIT;
	}
	EXPECT_EQ(TIMES, entries);
	EXPECT_EQ(TIMES, exits);
}

static int count_wakeups(const struct trace *trace, pid_t task, int kind, pid_t waker)
{
	const struct entry *entry;
	int count = 0;

	for_each_entry(entry, trace)
		count += entry->type == PMU_LOG_WAKEUP && entry->other.pid == task &&
			 entry->kind == kind && (waker == ANY || entry->task.pid == waker);
	return count;
}

/* Under PREEMPT_RT a pipe would wake its reader twice, since its lock sleeps too. */
static int *bell;

static void ring_often(unsigned long times)
{
	while (times)
		times -= syscall(__NR_futex, bell, FUTEX_WAKE, 1) == 1;
}

/* The ringer runs only while this task sleeps, so each ring wakes it. */
TEST(woken_by_a_task)
{
	struct instance *instance = start_log("wakeup");
	struct trace *trace;
	pid_t ringer;
	int i;

	bell = mmap(NULL, sizeof(*bell), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	ASSERT_TRUE(bell != MAP_FAILED);
	ringer = spawn(ring_often, TIMES);
	for (i = 0; i < TIMES; i++)
		ASSERT_EQ(0, syscall(__NR_futex, bell, FUTEX_WAIT, 0, NULL));
	trace = take_records(instance);
	join(ringer);
	EXPECT_EQ(TIMES, count_wakeups(trace, getpid(), PMU_LOG_BY_TASK, ringer));
	EXPECT_EQ(1, count_wakeups(trace, ringer, PMU_LOG_BY_FORK, getpid()));
}

TEST(woken_by_an_interrupt)
{
	struct instance *instance = start_log("wakeup");
	const struct entry *entry;
	struct trace *trace;
	__s64 asleep = 0;

	nap_often();
	trace = take_records(instance);
	EXPECT_EQ(TIMES, count_wakeups(trace, getpid(), PMU_LOG_BY_IRQ, ANY));
	for_each_entry(entry, trace) {
		if (entry->type == PMU_LOG_SWITCH && entry->task.pid == getpid())
			asleep = entry->time;
		if (entry->type == PMU_LOG_WAKEUP && entry->kind == PMU_LOG_BY_IRQ &&
		    entry->other.pid == getpid())
			EXPECT_GT(entry->time, asleep + MSEC / 10);
	}
}

static bool kernel_is_arm64(void)
{
	struct utsname names;

	return !uname(&names) && strncmp(names.machine, "armv7", 5);
}

/* A short sleep can be over while the task is still preempted on its way into it. */
static void sleep_spin_and_end(unsigned long loops)
{
	syscall(__NR_nanosleep, (long[]) { 0, 50 * MSEC }, NULL);
	spin(loops);
}

TEST(why_a_task_left)
{
	struct instance *instance = start_log("switch");
	pid_t task = spawn(sleep_spin_and_end, loops_for(5 * MSEC));
	int sleeps = 0, preemptions = 0, ends = 0;
	bool calls_known = kernel_is_arm64();
	const struct entry *entry;
	struct trace *trace;

	storm(task);
	nap(MSEC);
	trace = take_records(instance);
	for_each_entry(entry, trace) {
		int call = call_of(entry) & ~PMU_LOG_CALL_ARM32;

		if (entry->type != PMU_LOG_SWITCH || entry->task.pid != task)
			continue;
		if (entry->kind == PMU_LOG_ASLEEP) {
			EXPECT_EQ(own_call(calls_known ? __NR_nanosleep : PMU_LOG_CALL_UNKNOWN),
				  call_of(entry));
			sleeps++;
		}
		preemptions += (entry->kind == PMU_LOG_PREEMPTED || !entry->kind) &&
			       call == (calls_known ? PMU_LOG_CALL_NONE : PMU_LOG_CALL_UNKNOWN);
		ends += entry->kind == PMU_LOG_DEAD || entry->kind == PMU_LOG_ZOMBIE;
	}
	EXPECT_EQ(1, sleeps);
	EXPECT_GE(preemptions, 5);
	EXPECT_EQ(1, ends);
}

TEST(markers_have_the_page_faults)
{
	struct instance *instance = start_log("marker");
	int i, page = getpagesize(), fd = ftrace_marker_fd();
	char *pages = shared_memory(TIMES * page);
	struct rusage before, after;
	const struct entry *entry;
	struct trace *trace;
	__s64 faults = 0;

	mark("warm");
	put(fd, "warm");
	getrusage(RUSAGE_SELF, &before);
	put(fd, "before");
	for (i = 0; i < TIMES; i++)
		pages[i * page] = 1;
	mark("after");
	getrusage(RUSAGE_SELF, &after);
	trace = take_records(instance);
	for_each_entry(entry, trace)
		if (entry->type == PMU_LOG_MARKER && entry->task.pid == getpid())
			faults = !strcmp(entry->string, "before") ? -entry->faults :
								    faults + entry->faults;
	EXPECT_GE(faults, TIMES);
	/* Android's kernels can count a fault that they retry as a major one. */
	EXPECT_LE(faults, after.ru_minflt + after.ru_majflt - before.ru_minflt - before.ru_majflt);
}

static char *numbered_text(int number, int length)
{
	return text("%0*d", length, number);
}

/* They fill batches by themselves, in a place where none can be written. */
TEST(a_flood_of_atrace_markers)
{
	struct instance *instance = start_log("marker");
	const struct record *marker;
	struct trace *trace;
	int i;

	for (i = 3; i < 1000; i += 1 + i / 300 * 9)
		put(ftrace_marker_fd(), text("%s%s", numbered_text(i, i), i % 2 ? "\n" : ""));
	trace = take_records(instance);
	EXPECT_TRUE(trace_is_whole(trace));
	i = 3;
	for_each_of_kind(marker, trace, MARKER) {
		if (marker->writer != getpid())
			continue;
		ASSERT_STREQ(numbered_text(i, i), marker->string);
		i += 1 + i / 300 * 9;
	}
	EXPECT_GE(i, 1000);
}

TEST(a_new_name_holds_from_the_next_interrupt)
{
	struct instance *instance = start_log("irq");
	unsigned long loops = loops_for(15 * MSEC);
	const struct entry *entry;
	struct trace *trace;
	__s64 renamed = 0;

	prctl(PR_SET_NAME, "renamed");
	spin(loops);
	trace = take_records(instance);
	for_each_entry(entry, trace)
		renamed += strcmp(entry->task.comm, "renamed") ? 0 : entry->column[0];
	EXPECT_GE(renamed, step_instructions(loops) * 99 / 100);
}

static void take_name_and_end(unsigned long number)
{
	prctl(PR_SET_NAME, numbered_text(number, 15));
}

/* More than a batch can describe. Each has its parent's name when it first runs. */
TEST(many_tasks_have_their_own_names)
{
	struct instance *instance = start_log("default");
	const struct entry *entry;
	struct trace *trace;
	pid_t tasks[200];
	size_t i, named = 0;

	for (i = 0; i < ARRAY_SIZE(tasks); i++)
		tasks[i] = spawn(take_name_and_end, i);
	for (i = 0; i < ARRAY_SIZE(tasks); i++)
		join(tasks[i]);
	/* This task preempted each as it ended, ahead of its last switch. */
	nap(SECOND);
	trace = take_records(instance);
	for_each_entry(entry, trace)
		for (i = 0; entry->type == PMU_LOG_SWITCH && i < ARRAY_SIZE(tasks); i++)
			named += entry->task.pid == tasks[i] && entry->task.tgid == tasks[i] &&
				 (entry->kind == PMU_LOG_DEAD || entry->kind == PMU_LOG_ZOMBIE) &&
				 !strcmp(entry->task.comm, numbered_text(i, 15));
	EXPECT_EQ(ARRAY_SIZE(tasks), named);
}

int main(int argc, char **argv)
{
	suite_begin(NEEDS_USUAL);
	return test_harness_run(argc, argv);
}
