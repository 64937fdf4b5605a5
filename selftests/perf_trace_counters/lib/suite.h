/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What every program starts from.
 *
 * Helpers that return no error end the test with a message when they fail.
 * Each test is a process of its own, so it frees and closes nothing.
 */
#ifndef SELFTESTS_SUITE_H
#define SELFTESTS_SUITE_H

#include "../../trace_helpers/tracefs.h"

enum suite_needs {
	NEEDS_PMU = 1,
	NEEDS_IDLE_TRACER = 2,
	NEEDS_FREE_COUNTERS = 4,	/* for cycles and one event */
	NEEDS_EVENTS = 8,		/* Qualcomm's, which the core alone does not have */
	NEEDS_USUAL = NEEDS_PMU | NEEDS_IDLE_TRACER | NEEDS_FREE_COUNTERS,
};

/*
 * Skips the program unless its needs are met. From then on, what a test did
 * through change() and create_instance() is undone however that test ends.
 */
void suite_begin(enum suite_needs needs);

/* Whether an environment variable is set, and not to 0. */
bool asked(const char *variable);
/* PTC_QEMU: under "qemu -icount", where a cycle is a nanosecond. */
bool emulated(void);
/* Instructions are exact when emulated, but only on a single CPU. */
bool exact(void);

void put(int fd, const char *value);
int occurrences(const char *haystack, const char *needle);

#endif
