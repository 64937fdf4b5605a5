// SPDX-License-Identifier: GPL-2.0
/* panfrost's two-deep job slots and its cycle counter, on the model of a Mali-T860. */
#define DRIVER PANFROST
#include "fixture.h"

#define CYCLES_ID(slot)	(128 + (slot))

/* Leaves one job running in slot 1, and a job of @other's behind it. */
static uint32_t fill_slot(struct __test_metadata *_metadata, const struct gpu *gpu, uint32_t first,
			  struct gpu *other, uint32_t second)
{
	ASSERT_TRUE(gpu_open(other));
	gpu_submit(gpu, GPU_GEOMETRY, first, NULL);
	usleep(5000);
	return gpu_submit(other, GPU_GEOMETRY, second, NULL);
}

TEST_F(model, second_job_starts_when_the_first_stops)
{
	long chained = model_stat("chained_runs");
	const struct record *first, *second;
	struct gpu other;

	gpu_wait(&other, fill_slot(_metadata, &self->gpu, JOB(0, 20000), &other, JOB(0, 3000)));
	settle(self);

	/* The model had both jobs at once. */
	ASSERT_EQ(chained + 1, model_stat("chained_runs"));
	first = job_number(self, 0);
	second = job_number(self, 1);
	expect_geometry(_metadata, self, first, JOB(0, 20000));
	expect_geometry(_metadata, self, second, JOB(0, 3000));
	EXPECT_US(find(self, first, STOP, "js1")->us, find(self, second, START, "js1")->us);
	EXPECT_CYCLES(3000, MHZ, count_of(self, second, CYCLES_ID(1), 0));
}

TEST_F(model, slots_run_side_by_side)
{
	uint32_t running = gpu_submit(&self->gpu, GPU_GEOMETRY, JOB(0, 30000), NULL);
	const struct record *fragment;

	usleep(5000);
	gpu_run(&self->gpu, GPU_FRAGMENT, JOB(0, 4000));
	gpu_wait(&self->gpu, running);
	settle(self);

	expect_geometry(_metadata, self, job_number(self, 0), JOB(0, 30000));
	fragment = job_number(self, 1);
	EXPECT_STREQ("js0_enqueue start:js0 stop:js0", story(self, fragment));
	EXPECT_US(4000, run_us(self, fragment, "js0"));
	EXPECT_CYCLES(4000, MHZ, count_of(self, fragment, CYCLES_ID(0), 0));
}

TEST_F(model, cycles_follow_the_clock)
{
	set_clock(&self->gpu, 2 * MHZ);
	gpu_run(&self->gpu, GPU_GEOMETRY, JOB(0, 10000));
	settle(self);

	EXPECT_CYCLES(10000, 2 * MHZ, count_of(self, job_number(self, 0), CYCLES_ID(1), 0));
}

TEST_F(model, fdinfo_shares_the_cycle_counter)
{
	uint32_t last;

	write_file(text(DEVICE "/profiling", self->gpu.name), "1");
	gpu_submit(&self->gpu, GPU_GEOMETRY, JOB(0, 8000), NULL);
	last = gpu_submit(&self->gpu, GPU_GEOMETRY, JOB(0, 3000), NULL);
	gpu_wait(&self->gpu, last);
	write_file(text(DEVICE "/profiling", self->gpu.name), "0");
	settle(self);

	expect_geometry(_metadata, self, job_number(self, 0), JOB(0, 8000));
	expect_geometry(_metadata, self, job_number(self, 1), JOB(0, 3000));
}

static void expect_second_job_to_wait(struct __test_metadata *_metadata, model_t *self,
				      uint32_t first)
{
	struct gpu other;

	gpu_wait(&other, fill_slot(_metadata, &self->gpu, first, &other, JOB(0, 3000)));
	settle(self);

	EXPECT_STREQ(geometry_story(self, "fail"), story(self, job_number(self, 0)));
	expect_geometry(_metadata, self, job_number(self, 1), JOB(0, 3000));
}

TEST_F(model, second_job_waits_out_a_fault)
{
	expect_second_job_to_wait(_metadata, self, MODEL_JOB(MODEL_FAULT, 0, 40000));
}

TEST_F(model, second_job_waits_out_a_hang)
{
	expect_second_job_to_wait(_metadata, self, MODEL_JOB(MODEL_HANG, 0, 40000));
}

TEST_F(model, second_job_waits_out_a_soft_stop)
{
	expect_second_job_to_wait(_metadata, self, JOB(0, MODEL_MAX_US));
}

TEST_F(model, innocent_job_runs_again_after_a_reset)
{
	const struct record *job;
	struct gpu other;

	ASSERT_TRUE(gpu_open(&other));
	gpu_submit(&self->gpu, GPU_GEOMETRY, MODEL_JOB(MODEL_HANG, 0, 2000), NULL);
	/* The timeout comes after 500 ms. */
	usleep(400000);
	gpu_run(&other, GPU_FRAGMENT, JOB(0, 300000));
	settle(self);

	job = job_number(self, 1);
	EXPECT_STREQ("js0_enqueue start:js0 fail:js0 start:js0 stop:js0", story(self, job));
	EXPECT_CYCLES(300000, MHZ, count_of(self, job, CYCLES_ID(0), 0));
	EXPECT_STREQ("+1", changes(self, SW_RESETS));
}

TEST_F(model, heap_grows_with_no_fault_counted)
{
	struct gpu_buffer heap = gpu_allocate(&self->gpu, 8 << 20, true);
	const uint32_t word = MODEL_JOB(MODEL_GROW_HEAP, 0, 2000);
	char expected[32];

	gpu_wait(&self->gpu, gpu_submit(&self->gpu, GPU_GEOMETRY, word, &heap));
	gpu_free(&self->gpu, heap);
	settle(self);

	EXPECT_STREQ(geometry_story(self, "stop"), story(self, job_number(self, 0)));
	/* A heap grows by 2 MiB. */
	snprintf(expected, sizeof(expected), "+%1$d -%1$d", (2 << 20) / getpagesize());
	EXPECT_STREQ(expected, changes(self, SW_PAGES));
	EXPECT_STREQ("", changes(self, SW_MMU_FAULTS));
}

TEST_F(model, purged_buffer_has_no_pages)
{
	struct gpu_buffer buffer;

	gpu_run(&self->gpu, GPU_GEOMETRY, JOB(0, 1000));
	buffer = gpu_allocate(&self->gpu, 300 * getpagesize(), false);
	gpu_give_up(&self->gpu, buffer);
	write_file("/proc/sys/vm/drop_caches", "2");
	settle(self);
	EXPECT_STREQ("+300 -300", changes(self, SW_PAGES));

	gpu_free(&self->gpu, buffer);
	settle(self);
	EXPECT_STREQ("+300 -300", changes(self, SW_PAGES));
}

TEST_HARNESS_MAIN
