// SPDX-License-Identifier: GPL-2.0
/* Renders frames on a register model, for whoever needs a trace with GPU jobs in it. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "gpu.h"

#define HEAP_BYTES	(4 << 20)

static const char * const fates[] = {
	[MODEL_FINISH] = "finish",
	[MODEL_HANG] = "hang",
	[MODEL_FAULT] = "fault",
	[MODEL_MMU_FAULT] = "mmu-fault",
	[MODEL_GROW_HEAP] = "grow-heap",
};

static void print_help(void)
{
	fputs("usage: mali_jobs [-n FRAMES] [-g US] [-f US] [-w WORK] [-x FATE]\n"
	      "A frame is a geometry job and then a fragment job; each is waited for.\n"
	      "  -n  the number of frames; 1 by default\n"
	      "  -g  the geometry job's microseconds, 2000 by default; 0 for no such job\n"
	      "  -f  the fragment job's, 4000 by default; PP n takes n ms more\n"
	      "  -w  0 to 255, which goes into the values of lima's counters; 1 by default\n"
	      "  -x  for the last geometry job: finish, hang, fault, mmu-fault or grow-heap\n",
	      stderr);
	exit(2);
}

static unsigned int parse_number(const char *text, unsigned long max)
{
	char *end;
	unsigned long number = strtoul(text, &end, 10);

	if (end == text || *end || number > max)
		errx(2, "'%s' is not a number from 0 to %lu", text, max);
	return number;
}

static enum model_fate parse_fate(const char *text)
{
	for (enum model_fate fate = 0; fate < sizeof(fates) / sizeof(*fates); fate++) {
		if (!strcmp(text, fates[fate]))
			return fate;
	}
	errx(2, "'%s' is not a fate; see -h", text);
}

static void run_geometry(const struct gpu *gpu, uint32_t job)
{
	struct gpu_buffer heap;

	if (MODEL_JOB_FATE(job) != MODEL_GROW_HEAP) {
		gpu_run(gpu, GPU_GEOMETRY, job);
		return;
	}
	heap = gpu_allocate(gpu, HEAP_BYTES, true);
	gpu_wait(gpu, gpu_submit(gpu, GPU_GEOMETRY, job, &heap));
}

int main(int argc, char **argv)
{
	unsigned int frames = 1, geometry_us = 2000, fragment_us = 4000, work = 1;
	enum model_fate fate = MODEL_FINISH;
	struct gpu gpu;
	int option;

	while ((option = getopt(argc, argv, "n:g:f:w:x:")) != -1) {
		if (option == 'n')
			frames = parse_number(optarg, INT32_MAX);
		else if (option == 'g')
			geometry_us = parse_number(optarg, MODEL_MAX_US);
		else if (option == 'f')
			fragment_us = parse_number(optarg, MODEL_MAX_US);
		else if (option == 'w')
			work = parse_number(optarg, MODEL_MAX_WORK);
		else if (option == 'x')
			fate = parse_fate(optarg);
		else
			print_help();
	}
	if (optind != argc)
		print_help();
	if (!gpu_open(&gpu))
		errx(1, "found no GPU that mali_model.ko plays and that this user may open");

	while (frames--) {
		enum model_fate this_fate = frames ? MODEL_FINISH : fate;

		if (geometry_us)
			run_geometry(&gpu, MODEL_JOB(this_fate, work, geometry_us));
		if (fragment_us)
			gpu_run(&gpu, GPU_FRAGMENT, MODEL_JOB(MODEL_FINISH, work, fragment_us));
	}
	return 0;
}
