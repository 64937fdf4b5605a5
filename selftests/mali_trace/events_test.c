// SPDX-License-Identifier: GPL-2.0
/* What lima and panfrost have in common, on any of the register models. */
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#define DRIVER ANY_DRIVER
#include "fixture.h"

static bool is_asleep(const struct gpu *gpu)
{
	return !strcmp(read_line(text(DEVICE "/power/runtime_status", gpu->name)), "suspended");
}

static bool format_has(const model_t *self, const char *event, const char *field)
{
	return strstr(read_file(text("%s/events/mali/%s/format", self->trace.dir, event)), field);
}

TEST_F(model, first_fields_are_arms)
{
	const char *id = "\n\n\tfield:int event_id;\toffset:8;\tsize:4;\tsigned:1;\n";

	EXPECT_TRUE(format_has(self, "mali_timeline_event", id));
	EXPECT_TRUE(format_has(self, "mali_hw_counter", id));
	EXPECT_TRUE(format_has(self, "mali_hw_counter", "field:int value;\toffset:12;"));
	EXPECT_TRUE(format_has(self, "mali_sw_counter", id));
	EXPECT_TRUE(format_has(self, "mali_sw_counter", "field:long long value;\toffset:16;"));
}

TEST_F(model, queued_jobs_run_in_turn)
{
	const uint32_t words[] = { JOB(1, 3000), JOB(2, 9000), JOB(3, 5000) };
	uint32_t last = 0;

	for (int i = 0; i < 3; i++)
		last = gpu_submit(&self->gpu, GPU_GEOMETRY, words[i], NULL);
	gpu_wait(&self->gpu, last);
	settle(self);

	for (int i = 0; i < 3; i++)
		expect_geometry(_metadata, self, job_number(self, i), words[i]);
	EXPECT_STREQ(self->gpu.name, job_number(self, 0)->dev);
	EXPECT_EQ(MHZ, job_number(self, 0)->mhz);
	/* The first record says 1. */
	EXPECT_STREQ("+1 +1 -1 -1 -1", changes(self, SW_JOBS));
}

TEST_F(model, fence_signals_after_the_stop)
{
	const struct record *job;
	const char *stop;
	char fence[64];

	trace_enable(&self->trace, "dma_fence/dma_fence_signaled", true);
	gpu_run(&self->gpu, GPU_GEOMETRY, JOB(1, 2000));
	settle(self);

	job = job_number(self, 0);
	stop = strstr(self->trace.text, "type=stop");
	ASSERT_TRUE(!!stop);
	snprintf(fence, sizeof(fence), " context=%llu seqno=%llu\n", job->context, job->seqno);
	EXPECT_TRUE(!!strstr(stop, fence));
}

static void *submit_from_thread(void *gpu)
{
	prctl(PR_SET_NAME, "a thread");
	gpu_run(gpu, GPU_GEOMETRY, JOB(1, 2000));
	return (void *)syscall(SYS_gettid);
}

TEST_F(model, job_names_its_thread_and_process)
{
	pthread_t thread;
	void *tid;

	prctl(PR_SET_NAME, "\xc3\xa9 pid=1\n\033[2J");
	ASSERT_EQ(0, pthread_create(&thread, NULL, submit_from_thread, &self->gpu));
	ASSERT_EQ(0, pthread_join(thread, &tid));
	settle(self);

	EXPECT_EQ((long)tid, job_number(self, 0)->pid);
	EXPECT_EQ(getpid(), job_number(self, 0)->tgid);
	EXPECT_STREQ("\xc3\xa9 pid=1??[2J", job_number(self, 0)->comm);
}

#define NR_PROCESSES	3
#define JOBS_EACH	8

static uint32_t job_of_process(int n)
{
	return JOB(n + 1, 2000 * (n + 1));
}

static pid_t fork_submitter(int n)
{
	char name[16];
	struct gpu gpu;
	pid_t pid = fork();

	if (pid)
		return pid;

	snprintf(name, sizeof(name), "client%d", n);
	prctl(PR_SET_NAME, name);
	if (!gpu_open(&gpu))
		_exit(1);
	for (int i = 0; i < JOBS_EACH; i++)
		gpu_run(&gpu, GPU_GEOMETRY, job_of_process(n));
	_exit(0);
}

TEST_F(model, three_processes_at_once)
{
	int jobs[NR_PROCESSES] = {}, handovers = 0, status;
	pid_t pids[NR_PROCESSES];

	for (int n = 0; n < NR_PROCESSES; n++)
		pids[n] = fork_submitter(n);
	for (int n = 0; n < NR_PROCESSES; n++) {
		ASSERT_EQ(pids[n], waitpid(pids[n], &status, 0));
		ASSERT_EQ(0, status);
	}
	settle(self);

	for (int i = 0; i < NR_PROCESSES * JOBS_EACH; i++) {
		const struct record *job = job_number(self, i);
		int n = job->comm[strlen("client")] - '0';

		ASSERT_EQ(0, strncmp(job->comm, "client", strlen("client")));
		ASSERT_TRUE(n >= 0 && n < NR_PROCESSES);
		EXPECT_EQ(pids[n], job->tgid);
		expect_geometry(_metadata, self, job, job_of_process(n));
		jobs[n]++;
		handovers += i && job->tgid != job_number(self, i - 1)->tgid;
	}
	for (int n = 0; n < NR_PROCESSES; n++)
		EXPECT_EQ(JOBS_EACH, jobs[n]);
	EXPECT_GT(handovers, JOBS_EACH);
}

/* Runs a job that meets @fate, and then a good one from a context that is not to blame. */
static void expect_failure_and_recovery(struct __test_metadata *_metadata, model_t *self,
					enum model_fate fate)
{
	const uint32_t bad = MODEL_JOB(fate, 4, 6000), good = JOB(5, 3000);
	struct gpu innocent;

	gpu_run(&self->gpu, GPU_GEOMETRY, bad);
	settle(self);
	ASSERT_TRUE(gpu_open(&innocent));
	gpu_run(&innocent, GPU_GEOMETRY, good);
	settle(self);

	EXPECT_STREQ(geometry_story(self, "fail"), story(self, job_number(self, 0)));
	expect_geometry_counts(_metadata, self, job_number(self, 0), bad, 1);
	expect_geometry(_metadata, self, job_number(self, 1), good);
	EXPECT_STREQ("-1 +1 -1", changes(self, SW_JOBS));
}

TEST_F(model, hung_job_fails_at_its_timeout)
{
	expect_failure_and_recovery(_metadata, self, MODEL_HANG);
	/* No driver's timeout is shorter than half a second. */
	EXPECT_GT(run_us(self, job_number(self, 0), self->geometry), 450000);
	EXPECT_STREQ("+1", changes(self, SW_RESETS));
	EXPECT_STREQ("", changes(self, SW_MMU_FAULTS));
}

TEST_F(model, faulting_job_fails_at_once)
{
	expect_failure_and_recovery(_metadata, self, MODEL_FAULT);
	EXPECT_LT(run_us(self, job_number(self, 0), self->geometry), 6000);
	/* panfrost needs no reset to go on. */
	EXPECT_STREQ(self->gpu.lima ? "+1" : "", changes(self, SW_RESETS));
	EXPECT_STREQ("", changes(self, SW_MMU_FAULTS));
}

TEST_F(model, mmu_fault_is_counted)
{
	expect_failure_and_recovery(_metadata, self, MODEL_MMU_FAULT);
	EXPECT_STREQ("+1", changes(self, SW_MMU_FAULTS));
}

TEST_F(model, counts_survive_runtime_suspend)
{
	for (int i = 0; i < 2; i++) {
		trace_enable(&self->trace, "mali", false);
		trace_enable(&self->trace, "mali", true);
		ASSERT_TRUE(is_asleep(&self->gpu));

		gpu_run(&self->gpu, GPU_GEOMETRY, JOB(6 + i, 3000));
		ASSERT_FALSE(is_asleep(&self->gpu));
		usleep(NAP_US);
	}
	EXPECT_TRUE(is_asleep(&self->gpu));
	settle(self);

	expect_geometry(_metadata, self, job_number(self, 0), JOB(6, 3000));
	expect_geometry(_metadata, self, job_number(self, 1), JOB(7, 3000));
}

TEST_F(model, frequency_change)
{
	const struct record *change = NULL, *job;
	uint32_t running;

	running = gpu_submit(&self->gpu, GPU_GEOMETRY, JOB(1, 50000), NULL);
	usleep(10000);
	set_clock(&self->gpu, 2 * MHZ);
	set_clock(&self->gpu, 2 * MHZ);
	gpu_wait(&self->gpu, running);
	settle(self);

	for (const struct record *record = self->trace.records; record->line; record++) {
		if (record->id != FREQUENCY_CHANGE)
			continue;
		ASSERT_TRUE(!change);
		change = record;
	}
	ASSERT_TRUE(!!change);
	EXPECT_EQ(2 * MHZ, change->mhz);
	job = job_number(self, 0);
	EXPECT_EQ(MHZ, find(self, job, START, self->geometry)->mhz);
	EXPECT_EQ(2 * MHZ, find(self, job, STOP, self->geometry)->mhz);
	EXPECT_STREQ("+200", changes(self, SW_MHZ));
}

TEST_F(model, pages_follow_buffers)
{
	struct gpu_buffer three, five;

	gpu_run(&self->gpu, GPU_GEOMETRY, JOB(1, 1000));
	three = gpu_allocate(&self->gpu, 3 * getpagesize(), false);
	five = gpu_allocate(&self->gpu, 4 * getpagesize() + 1, false);
	gpu_free(&self->gpu, three);
	gpu_free(&self->gpu, five);
	settle(self);

	EXPECT_STREQ("+3 +5 -3 -5", changes(self, SW_PAGES));
}

TEST_F(model, levels_are_kept_while_off)
{
	long long levels[SW_RESETS + 1];

	trace_enable(&self->trace, "mali", false);
	gpu_allocate(&self->gpu, 7 * getpagesize(), false);
	set_clock(&self->gpu, 2 * MHZ);
	trace_enable(&self->trace, "mali", true);
	gpu_run(&self->gpu, GPU_GEOMETRY, JOB(1, 1000));
	settle(self);

	memset(levels, -1, sizeof(levels));
	for (const struct record *record = self->trace.records; record->line; record++) {
		if (record->kind == SW_COUNTER)
			levels[record->id] = record->value;
	}
	EXPECT_EQ(2 * MHZ, levels[SW_MHZ]);
	/* lima has the page that gpu_open() allocates. */
	EXPECT_EQ(7 + self->gpu.lima, levels[SW_PAGES]);
	EXPECT_EQ(0, levels[SW_JOBS]);
	EXPECT_GE(levels[SW_MMU_FAULTS], 0);
	EXPECT_GE(levels[SW_RESETS], 0);
}

static void run_all_kinds_of_job(struct __test_metadata *_metadata)
{
	struct gpu_buffer heap;
	struct gpu gpu;

	ASSERT_TRUE(gpu_open(&gpu));
	heap = gpu_allocate(&gpu, 4 << 20, true);
	gpu_wait(&gpu, gpu_submit(&gpu, GPU_GEOMETRY, MODEL_JOB(MODEL_GROW_HEAP, 1, 2000), &heap));
	gpu_run(&gpu, GPU_FRAGMENT, JOB(1, 2000));
	gpu_run(&gpu, GPU_GEOMETRY, MODEL_JOB(MODEL_HANG, 1, 2000));
	gpu_close(&gpu);
	usleep(NAP_US);
}

TEST_F(model, counters_are_left_alone_while_off)
{
	long accesses = model_stat("counter_accesses"), runs = model_stat("runs");

	trace_enable(&self->trace, "mali", false);
	run_all_kinds_of_job(_metadata);
	settle(self);
	EXPECT_EQ(0, self->trace.nr_records);
	EXPECT_GE(model_stat("runs"), runs + 3);
	EXPECT_EQ(accesses, model_stat("counter_accesses"));

	trace_enable(&self->trace, "mali/mali_timeline_event", true);
	trace_enable(&self->trace, "mali/mali_sw_counter", true);
	run_all_kinds_of_job(_metadata);
	EXPECT_EQ(accesses, model_stat("counter_accesses"));

	trace_enable(&self->trace, "mali/mali_hw_counter", true);
	gpu_run(&self->gpu, GPU_GEOMETRY, JOB(1, 2000));
	EXPECT_LT(accesses, model_stat("counter_accesses"));
}

TEST_F(model, counters_need_no_other_event)
{
	trace_enable(&self->trace, "mali/mali_timeline_event", false);
	trace_enable(&self->trace, "mali/mali_sw_counter", false);
	gpu_run(&self->gpu, GPU_GEOMETRY, JOB(1, 2000));
	settle(self);

	ASSERT_EQ(self->gpu.lima ? 3 : 1, self->trace.nr_records);
	EXPECT_EQ(getpid(), self->trace.records[0].tgid);
	EXPECT_GT(self->trace.records[0].count, 0);
}

/* The first job is left out. The second was submitted unseen, and is named all the same. */
TEST_F(model, enabled_in_mid_job)
{
	const struct record *job;
	uint32_t second;

	trace_enable(&self->trace, "mali", false);
	gpu_submit(&self->gpu, GPU_GEOMETRY, JOB(1, 200000), NULL);
	second = gpu_submit(&self->gpu, GPU_GEOMETRY, JOB(2, 3000), NULL);
	usleep(10000);
	trace_enable(&self->trace, "mali", true);
	gpu_wait(&self->gpu, second);
	settle(self);

	ASSERT_EQ(2, nr_records(self, TIMELINE));
	EXPECT_EQ(self->gpu.lima ? 3 : 1, nr_records(self, HW_COUNTER));
	for (job = self->trace.records; job->kind != TIMELINE;)
		job++;
	EXPECT_EQ(getpid(), job->tgid);
	EXPECT_US(3000, run_us(self, job, self->geometry));
	expect_geometry_counts(_metadata, self, job, JOB(2, 3000), 2);
}

TEST_F(model, disabled_in_mid_job)
{
	uint32_t running = gpu_submit(&self->gpu, GPU_GEOMETRY, JOB(1, 200000), NULL);

	self->gaps = true;
	usleep(10000);
	trace_enable(&self->trace, "mali", false);
	gpu_wait(&self->gpu, running);
	EXPECT_EQ(0, model_stat("counting_cycles"));

	trace_enable(&self->trace, "mali", true);
	gpu_run(&self->gpu, GPU_GEOMETRY, JOB(2, 3000));
	settle(self);

	EXPECT_TRUE(!strstr(story(self, job_number(self, 0)), "stop"));
	EXPECT_EQ(self->gpu.lima ? 3 : 1, nr_records(self, HW_COUNTER));
	expect_geometry(_metadata, self, job_number(self, 1), JOB(2, 3000));
}

/* Whichever of a job's records come through, none has a wrong count. */
TEST_F(model, toggled_under_load)
{
	const uint32_t word = JOB(3, 6000);
	const int nr_jobs = 100, id = self->gpu.lima ? 15 : 129;
	uint32_t last = 0;
	int counted = 0;

	self->gaps = true;
	for (int i = 0; i < nr_jobs; i++)
		last = gpu_submit(&self->gpu, GPU_GEOMETRY, word, NULL);
	for (int i = 0; i < 20; i++) {
		trace_enable(&self->trace, "mali", i % 2);
		usleep(1000 * i);
	}
	gpu_wait(&self->gpu, last);
	settle(self);

	for (const struct record *record = self->trace.records; record->line; record++) {
		if (record->kind != HW_COUNTER || record->id != id)
			continue;

		counted++;
		if (self->gpu.lima) {
			EXPECT_EQ(2 * MODEL_GAIN(word, MODEL_UNIT_GP, 0x1), record->count);
			continue;
		}
		EXPECT_CYCLES(MODEL_JOB_US(word), MHZ, record->count);
	}
	EXPECT_GT(counted, 0);
	EXPECT_LT(counted, nr_jobs);
}

static void submit_and_die(uint32_t word, int nr_jobs)
{
	struct gpu_buffer heap;
	struct gpu gpu;

	if (!gpu_open(&gpu))
		_exit(1);
	/* panfrost keeps an address space for a job only through the job's buffers. */
	heap = gpu_allocate(&gpu, 2 << 20, true);
	while (nr_jobs--)
		gpu_submit(&gpu, GPU_GEOMETRY, word, &heap);
	usleep(10000);
	raise(SIGKILL);
}

/* Some drivers drop the jobs that still wait. The model knows how many it ran. */
TEST_F(model, submitter_is_killed)
{
	const uint32_t word = JOB(1, 100000);
	long runs = model_stat("runs");
	pid_t pid = fork();

	if (!pid)
		submit_and_die(word, 3);
	ASSERT_EQ(pid, waitpid(pid, NULL, 0));
	usleep(NAP_US);
	settle(self);

	runs = model_stat("runs") - runs;
	ASSERT_GT(runs, 0);
	for (int i = 0; i < runs; i++) {
		expect_geometry(_metadata, self, job_number(self, i), word);
		EXPECT_EQ(pid, find(self, job_number(self, i), STOP, self->geometry)->tgid);
	}
	EXPECT_EQ(3 + 2 * runs, nr_records(self, TIMELINE));
	EXPECT_STREQ("+1 +1 -1 -1 -1", changes(self, SW_JOBS));
}

TEST_F(model, driver_unloaded_while_tracing)
{
	const char *reload = self->gpu.lima ? "rmmod lima && modprobe lima" :
					      "rmmod panfrost && modprobe panfrost";

	gpu_run(&self->gpu, GPU_GEOMETRY, JOB(1, 2000));
	settle(self);
	gpu_close(&self->gpu);
	/* lima frees its fences by RCU, and does not wait for that before it unloads. */
	usleep(NAP_US);
	ASSERT_EQ(0, system(reload));

	ASSERT_TRUE(gpu_open(&self->gpu));
	set_clock(&self->gpu, MHZ);
	gpu_run(&self->gpu, GPU_GEOMETRY, JOB(2, 3000));
	settle(self);

	expect_geometry(_metadata, self, job_number(self, 0), JOB(1, 2000));
	expect_geometry(_metadata, self, job_number(self, 1), JOB(2, 3000));
	EXPECT_STREQ(self->gpu.name, job_number(self, 0)->dev);
}

TEST_HARNESS_MAIN
