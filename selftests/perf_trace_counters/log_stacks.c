// SPDX-License-Identifier: GPL-2.0
/* The source "stack": samples, long waits, and whatever a program's frame pointer holds. */
#include <sys/mman.h>

#include "lib/harness.h"

#define PERIOD_NS	250000

#define ATTRIBUTE(...)	__attribute__((__VA_ARGS__))
#define NOINLINE	ATTRIBUTE(noinline)

#define SKIP_WITHOUT_FRAMES(statement) do {	\
	if (sizeof(long) < sizeof(__u64))	\
		SKIP(statement, "needs arm64");	\
} while (0)

#ifdef __aarch64__
/* Spins with this frame pointer, with this stack pointer if any, and a signed return address. */
static NOINLINE void spin_with_frame(const void *frame, const void *stack, unsigned long loops)
{
	asm volatile("	mov	x9, x29\n"
		     "	mov	x10, x30\n"
		     "	mov	x11, sp\n"
		     "	mov	x29, %1\n"
		     "	hint	#25\n"
		     "	cbz	%2, 1f\n"
		     "	mov	sp, %2\n"
		     "1:	subs	%0, %0, #1\n"
		     "	b.ne	1b\n"
		     "	mov	sp, x11\n"
		     "	mov	x29, x9\n"
		     "	mov	x30, x10\n"
		     : "+r" (loops) : "r" (frame), "r" (stack)
		     : "x9", "x10", "x11", "x30", "cc", "memory");
}

/* paciasp, which does nothing on a CPU without pointer authentication. */
static __u64 sign(__u64 address)
{
	asm("	mov	x30, %0\n"
	    "	hint	#25\n"
	    "	mov	%0, x30\n" : "+r" (address) : : "x30");
	return address;
}
#else
static void spin_with_frame(const void *frame, const void *stack, unsigned long loops)
{
	spin(loops + (frame == stack));
}

static __u64 sign(__u64 address)
{
	return address;
}
#endif

static bool is_own(const struct entry *entry, int kind)
{
	return entry->type == PMU_LOG_STACK && entry->kind == kind && entry->task.pid == getpid();
}

static int nr_kernel(const struct entry *entry)
{
	return PMU_LOG_STACK_NR_KERNEL(entry->frames->shape);
}

static int nr_user(const struct entry *entry)
{
	return PMU_LOG_STACK_NR_USER(entry->frames->shape);
}

static const __u32 *frames_of(const struct entry *entry)
{
	return (const __u32 *)(entry->frames + 1);
}

static __u64 user_frame(const struct entry *entry, int i)
{
	const __u32 *word = frames_of(entry) + nr_kernel(entry) + 2 * i;

	return word[0] | (__u64)word[1] << 32;
}

static bool is_sample_in(const struct entry *entry, const void *function)
{
	return is_own(entry, PMU_LOG_STACK_SAMPLE) && !nr_kernel(entry) &&
	       user_frame(entry, 0) - ((unsigned long)function & ~1UL) < 64;
}

/* Reading the records takes time in user mode too, and so lies outside @begin to @end. */
static int user_samples(const struct trace *trace, __s64 begin, __s64 end)
{
	const struct entry *entry;
	int count = 0;

	for_each_entry(entry, trace)
		count += is_own(entry, PMU_LOG_STACK_SAMPLE) && !nr_kernel(entry) &&
			 entry->time >= begin && entry->time <= end;
	return count;
}

/* @work took @elapsed with the samples' own interrupts, which are long on a slow CPU. */
static bool fits_rate(int samples, __s64 period, __s64 work, __s64 elapsed)
{
	__s64 least = work / period * 8 / 10, most = elapsed / period * 12 / 10;

	if (samples >= least && samples <= most)
		return true;
	ksft_print_msg("%d samples, and not %lld to %lld\n", samples, least, most);
	return false;
}

/* Sets @loops to as many as take @ns, before sampling can change that. */
static struct instance *start_stacks(unsigned long *loops, __s64 ns)
{
	struct instance *instance;

	take_home_cpu();
	*loops = loops_for(ns);
	change(control_file("log_sample_hz"), "4000");
	change(control_file("log_long_wait_us"), "500");
	instance = start_log("stack,irq,marker");
	take_records(instance);
	return instance;
}

TEST(samples_come_at_their_rate_and_cost_no_count)
{
	unsigned long loops;
	struct instance *instance = start_stacks(&loops, 50 * MSEC);
	__s64 begin = now(), end;
	struct trace *trace;

	marked_loop(loops);
	end = now();
	trace = take_records(instance);
	EXPECT_TRUE(shows_loop(marked_sum(trace, getpid()), 0, loops));
	EXPECT_TRUE(fits_rate(user_samples(trace, begin, end), PERIOD_NS, 50 * MSEC, end - begin));

	change(control_file("log_sample_hz"), "1000");
	begin = now();
	spin(loops);
	end = now();
	trace = take_records(instance);
	EXPECT_TRUE(fits_rate(user_samples(trace, begin, end), MSEC, 50 * MSEC, end - begin));
}

TEST(turns_shorter_than_a_period_are_sampled)
{
	unsigned long loops;
	struct instance *instance = start_stacks(&loops, PERIOD_NS / 2);
	__s64 begin = now(), end, elapsed = 0;
	int i;

	for (i = 0; i < 400; i++) {
		elapsed -= now();
		spin(loops);
		elapsed += now();
		nap(MSEC / 3);
	}
	end = now();
	EXPECT_TRUE(fits_rate(user_samples(take_records(instance), begin, end), PERIOD_NS,
			      400 * PERIOD_NS / 2, elapsed));
}

TEST(idle_time_has_no_samples)
{
	const struct entry *entry;
	unsigned long loops;
	struct instance *instance = start_stacks(&loops, MSEC);
	int interrupts = 0;
	struct trace *trace;

	spin(loops);
	nap(100 * MSEC);
	trace = take_records(instance);
	for_each_entry(entry, trace) {
		if (entry->task.pid)
			continue;
		EXPECT_FALSE(entry->type == PMU_LOG_STACK);
		interrupts += entry->type == PMU_LOG_IRQ_ENTRY && entry->kind == PMU_LOG_HARDIRQ;
	}
	EXPECT_GT(interrupts, 0);
	/* A sampler that ran on would make 400. */
	EXPECT_LT(interrupts, emulated() ? 40 : 300);
}

static NOINLINE __u64 nap_and_tell_caller(__s64 ns)
{
	nap(ns);
	return (unsigned long)__builtin_return_address(0);
}

static bool has_user_frame(const struct entry *entry, __u64 address)
{
	int i;

	for (i = 0; i < nr_user(entry); i++)
		if (user_frame(entry, i) == address)
			return true;
	return false;
}

static bool has_kernel_frame(const struct entry *entry, const char *name)
{
	int fd = open_file(control_file("log_symbols"), O_RDONLY), i;
	bool found = false;

	for (i = 0; i < nr_kernel(entry); i++) {
		char symbol[512] = "";

		found |= pread(fd, symbol, sizeof(symbol) - 1, frames_of(entry)[i]) > 0 &&
			 strstr(symbol, name);
	}
	close(fd);
	return found;
}

/* After a fork, a CPU that does not set the access flag itself faults on each page once. */
static void touch_outer_frames(void)
{
	const char *at;

	for (at = __builtin_frame_address(0); at < (char *)environ; at += sizeof(long))
		asm volatile("" : : "r" (*at));
}

TEST(only_a_long_wait_has_a_stack)
{
	const struct entry *entry;
	struct instance *instance;
	unsigned long loops;
	struct trace *trace;
	int waits = 0;
	__u64 caller;

	SKIP_WITHOUT_FRAMES(return);
	instance = start_stacks(&loops, MSEC);
	change(control_file("log_long_wait_us"), "20000");
	touch_outer_frames();
	nap(MSEC);
	take_records(instance);
	nap(2 * MSEC);
	caller = nap_and_tell_caller(30 * MSEC);
	nap(2 * MSEC);

	trace = take_records(instance);
	for_each_entry(entry, trace) {
		if (!is_own(entry, PMU_LOG_STACK_WAIT))
			continue;
		waits++;
		EXPECT_TRUE(has_user_frame(entry, caller));
		EXPECT_TRUE(has_kernel_frame(entry, "nanosleep"));
		EXPECT_EQ(0U, entry->frames->shape & PMU_LOG_STACK_USER_CUT);
	}
	EXPECT_EQ(1, waits);
}

TEST(sleeps_have_their_places)
{
	const struct entry *entry;
	unsigned long loops;
	struct instance *instance = start_stacks(&loops, MSEC);
	__u64 places[3] = {};
	struct trace *trace;
	int i, nr = 0;

	for (i = 0; i < 3; i++) {
		flush();
		if (i == 1)
			nap_and_tell_caller(2 * MSEC);
		else
			nap(2 * MSEC);
	}
	trace = take_records(instance);
	for_each_entry(entry, trace)
		if (entry->type == PMU_LOG_SWITCH && entry->kind == PMU_LOG_ASLEEP &&
		    entry->task.pid == getpid() && nr < 3)
			places[nr++] = entry->place;
	EXPECT_NE(0U, places[0]);
	EXPECT_NE(0U, places[1]);
	EXPECT_NE(places[0], places[1]);
	EXPECT_EQ(places[0], places[2]);
}

/* Returns how many frames a sample has after the first two, and tells how it ends. */
static int walk_from(struct instance *instance, const void *frame, const void *stack,
		     bool *is_cut, __u64 *last)
{
	const struct entry *entry;
	int depth = -1, samples = 0;
	struct trace *trace;

	spin_with_frame(frame, stack, loops_for(5 * MSEC));
	trace = take_records(instance);
	for_each_entry(entry, trace) {
		if (!is_sample_in(entry, spin_with_frame) || ++samples != 3)
			continue;
		depth = nr_user(entry) - 2;
		*is_cut = entry->frames->shape & PMU_LOG_STACK_USER_CUT;
		*last = user_frame(entry, nr_user(entry) - 1);
	}
	return depth;
}

TEST(any_frame_pointer_is_safe)
{
	__u64 records[400][2], last = 0;
	char *page, area[3 * 65536];
	struct instance *instance;
	unsigned long loops;
	bool is_cut = false;
	size_t i;

	SKIP_WITHOUT_FRAMES(return);
	instance = start_stacks(&loops, MSEC);
	page = area + 65536 - (unsigned long)area % 65536;
	ASSERT_EQ(0, mprotect(page, 65536, PROT_NONE));
	for (i = 0; i < 4; i++) {
		const void *wild[] = { (void *)8, (void *)-16L, page, (char *)records + 1 };

		EXPECT_EQ(0, walk_from(instance, wild[i], NULL, &is_cut, &last));
		EXPECT_TRUE(is_cut);
	}
	ASSERT_EQ(0, munmap(page, 65536));
	EXPECT_EQ(0, walk_from(instance, page, NULL, &is_cut, &last));
	ASSERT_TRUE(page == mmap(page, 65536, PROT_READ | PROT_WRITE,
				 MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));

	for (i = 0; i < ARRAY_SIZE(records); i++) {
		records[i][0] = (unsigned long)records[i + 1 < ARRAY_SIZE(records) ? i + 1 : 0];
		records[i][1] = sign(0x1000 + 4 * i);
	}
	/* Too deep, and then round in a circle. */
	EXPECT_EQ(94, walk_from(instance, records, NULL, &is_cut, &last));
	EXPECT_TRUE(is_cut);
	EXPECT_EQ(2, walk_from(instance, records[398], NULL, &is_cut, &last));
	EXPECT_TRUE(is_cut);

	records[399][0] = 0;
	EXPECT_EQ(3, walk_from(instance, records[397], NULL, &is_cut, &last));
	EXPECT_FALSE(is_cut);
	EXPECT_EQ(0x1000U + 4 * 399, last);

	/* A record may begin a word below the stack pointer, as Go's do, but no lower. */
	EXPECT_EQ(3, walk_from(instance, records[397], &records[397][1], &is_cut, &last));
	EXPECT_FALSE(is_cut);
	EXPECT_EQ(0, walk_from(instance, records[397], records[398], &is_cut, &last));
	EXPECT_TRUE(is_cut);
}

TEST(settings_keep_to_their_ranges)
{
	char *hz = control_file("log_sample_hz"), *us = control_file("log_long_wait_us");

	change(hz, "999\n");
	change(us, "10");
	EXPECT_EQ(ERANGE, try_write(hz, "0"));
	EXPECT_EQ(ERANGE, try_write(hz, "20001"));
	EXPECT_EQ(EINVAL, try_write(hz, "fast"));
	EXPECT_EQ(ERANGE, try_write(us, "-1"));
	EXPECT_EQ(999, read_number(hz));
	EXPECT_EQ(10, read_number(us));
}

TEST(symbols_give_away_no_address)
{
	int fd = open_file(control_file("log_symbols"), O_RDONLY);
	char symbol[512] = "";

	EXPECT_GT(pread(fd, symbol, sizeof(symbol) - 1, 0), 0);
	EXPECT_TRUE(strstr(symbol, "schedule") == symbol);
	EXPECT_EQ(-1, pread(fd, symbol, sizeof(symbol) - 1, 0x7ffffff0));
	EXPECT_EQ(ENOENT, errno);
}

int main(int argc, char **argv)
{
	suite_begin(NEEDS_USUAL);
	return test_harness_run(argc, argv);
}
