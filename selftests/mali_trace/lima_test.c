// SPDX-License-Identifier: GPL-2.0
/* lima's PPs, heap and counter sources, on the model of a Mali-400 or 450. */
#define DRIVER LIMA
#include "fixture.h"

#define PARAMETER(name)	text("/sys/module/lima/parameters/%s", name)
/* lima's heap_init_nr_pages */
#define FIRST_HEAP_PAGES 8

#define TWO_PP_STORY "pp_enqueue start:pp0 start:pp1 stop:pp0 stop:pp1"
#define FOUR_PP_STORY \
	"pp_enqueue start:pp0 start:pp1 start:pp2 start:pp3 stop:pp0 stop:pp1 stop:pp2 stop:pp3"

static const char * const pp_names[] = { "pp0", "pp1", "pp2", "pp3" };

/* The cache that serves the PPs */
static int pp_cache(const model_t *self)
{
	return self->gpu.mali450;
}

static void expect_pp_counts(struct __test_metadata *_metadata, const model_t *self,
			     const struct record *job, uint32_t word, int n, int halves)
{
	EXPECT_EQ(halves * MODEL_GAIN(word, MODEL_UNIT_PP(n), 0x0),
		  count_of(self, job, 17 + 2 * n, 0x0));
	EXPECT_EQ(halves * MODEL_GAIN(word, MODEL_UNIT_PP(n), 0x1f),
		  count_of(self, job, 18 + 2 * n, 0x1f));
}

static void expect_fragment(struct __test_metadata *_metadata, const model_t *self,
			    const struct record *job, uint32_t word)
{
	int cache = pp_cache(self), nr_pp = self->gpu.nr_pp;

	EXPECT_STREQ(self->gpu.mali450 ? FOUR_PP_STORY : TWO_PP_STORY, story(self, job));
	for (int n = 0; n < nr_pp; n++) {
		EXPECT_EQ(1 << 24 | (5 + n) << 16 | self->gpu.mali450,
			  find(self, job, START, pp_names[n])->id);
		EXPECT_EQ(2 << 24 | (5 + n) << 16 | self->gpu.mali450,
			  find(self, job, STOP, pp_names[n])->id);
		EXPECT_US(MODEL_JOB_US(word) + n * MODEL_PP_STAGGER_US,
			  run_us(self, job, pp_names[n]));
		expect_pp_counts(_metadata, self, job, word, n, 2);
	}
	EXPECT_EQ(2 * nr_pp * MODEL_GAIN(word, MODEL_UNIT_L2(cache), 0x1),
		  count_of(self, job, 9 + 2 * cache, 0x1));
}

TEST_F(model, default_sources)
{
	/* Other tests put the defaults back, so only a new module shows them. */
	gpu_close(&self->gpu);
	ASSERT_EQ(0, system("rmmod lima && modprobe lima"));
	EXPECT_STREQ("0x1,0xa\n", read_file(PARAMETER("gp_counters")));
	EXPECT_STREQ("0x0,0x1f\n", read_file(PARAMETER("pp_counters")));
	EXPECT_STREQ("0x1,off\n", read_file(PARAMETER("l2_counters")));
}

TEST_F(model, each_pp_starts_stops_and_counts)
{
	gpu_submit(&self->gpu, GPU_FRAGMENT, JOB(1, 4000), NULL);
	gpu_run(&self->gpu, GPU_FRAGMENT, JOB(2, 7000));
	settle(self);

	expect_fragment(_metadata, self, job_number(self, 0), JOB(1, 4000));
	expect_fragment(_metadata, self, job_number(self, 1), JOB(2, 7000));
	EXPECT_EQ(2 * (2 * self->gpu.nr_pp + 1), nr_records(self, HW_COUNTER));
}

static void expect_one_pp_to_fail(struct __test_metadata *_metadata, model_t *self,
				  enum model_fate fate)
{
	const uint32_t bad = MODEL_JOB(fate, 3, 8000);
	const struct record *job;
	struct gpu innocent;

	gpu_run(&self->gpu, GPU_FRAGMENT, bad);
	ASSERT_TRUE(gpu_open(&innocent));
	gpu_run(&innocent, GPU_FRAGMENT, JOB(4, 3000));
	settle(self);

	job = job_number(self, 0);
	for (int n = 0; n < (int)self->gpu.nr_pp; n++) {
		const struct record *stop = find(self, job, STOP, pp_names[n]);

		ASSERT_GE(stop->us, 0);
		EXPECT_EQ(n == MODEL_FATED_PP, stop->failed);
		expect_pp_counts(_metadata, self, job, bad, n, n == MODEL_FATED_PP ? 1 : 2);
	}
	if (fate != MODEL_HANG)
		EXPECT_LT(run_us(self, job, pp_names[MODEL_FATED_PP]), MODEL_JOB_US(bad));
	expect_fragment(_metadata, self, job_number(self, 1), JOB(4, 3000));
	EXPECT_STREQ("+1", changes(self, SW_RESETS));
	EXPECT_STREQ(fate == MODEL_MMU_FAULT ? "+1" : "", changes(self, SW_MMU_FAULTS));
}

TEST_F(model, one_pp_hangs)
{
	expect_one_pp_to_fail(_metadata, self, MODEL_HANG);
}

TEST_F(model, one_pp_faults)
{
	expect_one_pp_to_fail(_metadata, self, MODEL_FAULT);
}

TEST_F(model, one_pp_has_an_mmu_fault)
{
	expect_one_pp_to_fail(_metadata, self, MODEL_MMU_FAULT);
}

static const struct record *run_with_heap(model_t *self, uint32_t word, int max_pages)
{
	struct gpu_buffer heap = gpu_allocate(&self->gpu, max_pages * getpagesize(), true);

	gpu_wait(&self->gpu, gpu_submit(&self->gpu, GPU_GEOMETRY, word, &heap));
	gpu_free(&self->gpu, heap);
	settle(self);
	return job_number(self, 0);
}

TEST_F(model, heap_grows)
{
	const uint32_t word = MODEL_JOB(MODEL_GROW_HEAP, 5, 8000);
	const struct record *job = run_with_heap(self, word, 8 * FIRST_HEAP_PAGES);

	EXPECT_STREQ("gp_enqueue start:gp suspend:gp resume:gp stop:gp", story(self, job));
	EXPECT_US(4000, find(self, job, SUSPEND, "gp")->us - find(self, job, START, "gp")->us);
	EXPECT_US(4000, find(self, job, STOP, "gp")->us - find(self, job, RESUME, "gp")->us);
	expect_geometry_counts(_metadata, self, job, word, 2);
	/* The first record has the heap at its first size. */
	EXPECT_STREQ("+8 -16", changes(self, SW_PAGES));
	EXPECT_STREQ("", changes(self, SW_RESETS));
}

TEST_F(model, heap_cannot_grow)
{
	const uint32_t word = MODEL_JOB(MODEL_GROW_HEAP, 6, 8000);
	const struct record *job = run_with_heap(self, word, FIRST_HEAP_PAGES);

	EXPECT_STREQ("gp_enqueue start:gp suspend:gp fail:gp", story(self, job));
	expect_geometry_counts(_metadata, self, job, word, 1);
	EXPECT_STREQ("+1", changes(self, SW_RESETS));
}

/* The driver takes this fault for a full heap, and waits for the timeout. */
TEST_F(model, mmu_fault_is_no_heap_growth)
{
	const uint32_t word = MODEL_JOB(MODEL_MMU_FAULT, 7, 8000);
	const struct record *job = run_with_heap(self, word, 8 * FIRST_HEAP_PAGES);

	EXPECT_STREQ("gp_enqueue start:gp fail:gp", story(self, job));
	EXPECT_LT(run_us(self, job, "gp"), 8000);
}

TEST_F(model, chosen_sources_are_counted)
{
	const uint32_t word = JOB(8, 2000);
	const struct record *geometry, *fragment;
	int nr_pp = self->gpu.nr_pp;

	write_file(PARAMETER("gp_counters"), "0x21,6\n");
	write_file(PARAMETER("pp_counters"), "off, 0x3d");
	write_file(PARAMETER("l2_counters"), "0x14,0x68");
	EXPECT_STREQ("0x21,0x6\n", read_file(PARAMETER("gp_counters")));
	EXPECT_STREQ("off,0x3d\n", read_file(PARAMETER("pp_counters")));
	gpu_run(&self->gpu, GPU_GEOMETRY, word);
	gpu_run(&self->gpu, GPU_FRAGMENT, word);
	settle(self);

	geometry = job_number(self, 0);
	EXPECT_EQ(2 * MODEL_GAIN(word, MODEL_UNIT_GP, 0x21), count_of(self, geometry, 15, 0x21));
	EXPECT_EQ(2 * MODEL_GAIN(word, MODEL_UNIT_GP, 0x6), count_of(self, geometry, 16, 0x6));
	EXPECT_EQ(2 * MODEL_GAIN(word, MODEL_UNIT_L2(0), 0x14), count_of(self, geometry, 9, 0x14));
	EXPECT_EQ(2 * MODEL_GAIN(word, MODEL_UNIT_L2(0), 0x68), count_of(self, geometry, 10, 0x68));

	fragment = job_number(self, 1);
	for (int n = 0; n < nr_pp; n++)
		EXPECT_EQ(2 * MODEL_GAIN(word, MODEL_UNIT_PP(n), 0x3d),
			  count_of(self, fragment, 18 + 2 * n, 0x3d));
	EXPECT_EQ(2 * nr_pp * MODEL_GAIN(word, MODEL_UNIT_L2(pp_cache(self)), 0x68),
		  count_of(self, fragment, 10 + 2 * pp_cache(self), 0x68));
	EXPECT_EQ(4 + nr_pp + 2, nr_records(self, HW_COUNTER));
}

TEST_F(model, bad_sources_are_refused)
{
	static const struct {
		const char *name, *text;
		int error;
	} cases[] = {
		{ "gp_counters", "\n", EINVAL },
		{ "gp_counters", "2", EINVAL },
		{ "gp_counters", "2,", EINVAL },
		{ "gp_counters", "2,3,4", EINVAL },
		{ "gp_counters", "2,cycles", EINVAL },
		{ "gp_counters",
		  "2,0x000000000000000000000000000000000000000000000000000000000000003", EINVAL },
		{ "gp_counters", "2,0", ERANGE },
		{ "gp_counters", "0x22,2", ERANGE },
		{ "pp_counters", "2,-1", ERANGE },
		{ "pp_counters", "2,0x3e", ERANGE },
		{ "pp_counters", "2,0x100000002", ERANGE },
		{ "l2_counters", "2,0", ERANGE },
		{ "l2_counters", "2,0x69", ERANGE },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const char *before = read_file(PARAMETER(cases[i].name));

		EXPECT_EQ(cases[i].error, try_write(PARAMETER(cases[i].name), cases[i].text))
			TH_LOG("for '%s' in %s", cases[i].text, cases[i].name);
		EXPECT_STREQ(before, read_file(PARAMETER(cases[i].name)));
	}
}

/*
 * A fragment job runs within a geometry job, and the sources change in between.
 * On a Mali-400 they share a cache, which must keep its source until both end.
 */
TEST_F(model, sources_change_under_a_job)
{
	const uint32_t outer = JOB(9, 100000), inner = JOB(10, 2000);
	const int nr_pp = self->gpu.nr_pp, cache = pp_cache(self), source = cache ? 0x2 : 0x1;
	const long inner_gain = 2 * nr_pp * MODEL_GAIN(inner, MODEL_UNIT_L2(cache), source);
	uint32_t running = gpu_submit(&self->gpu, GPU_GEOMETRY, outer, NULL);

	usleep(10000);
	write_file(PARAMETER("gp_counters"), "0x2,0x3");
	write_file(PARAMETER("l2_counters"), "0x2,off");
	gpu_run(&self->gpu, GPU_FRAGMENT, inner);
	gpu_wait(&self->gpu, running);
	gpu_run(&self->gpu, GPU_GEOMETRY, inner);
	settle(self);

	EXPECT_EQ(2 * MODEL_GAIN(outer, MODEL_UNIT_GP, 0x1),
		  count_of(self, job_number(self, 0), 15, 0x1));
	EXPECT_EQ(2 * MODEL_GAIN(outer, MODEL_UNIT_L2(0), 0x1) + (cache ? 0 : inner_gain),
		  count_of(self, job_number(self, 0), 9, 0x1));
	EXPECT_EQ(inner_gain, count_of(self, job_number(self, 1), 9 + 2 * cache, source));
	EXPECT_EQ(2 * MODEL_GAIN(inner, MODEL_UNIT_L2(0), 0x2),
		  count_of(self, job_number(self, 2), 9, 0x2));
}

TEST_HARNESS_MAIN
