// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>

#include "pmu.h"
#include "suite.h"
#include "tracer.h"

bool asked(const char *variable)
{
	const char *value = getenv(variable);

	return value && *value && strcmp(value, "0");
}

bool emulated(void)
{
	return asked("PTC_QEMU");
}

bool exact(void)
{
	return emulated() && first_cpu(online_cpus()) == last_cpu(online_cpus());
}

void put(int fd, const char *value)
{
	if (write(fd, value, strlen(value)) != (ssize_t)strlen(value))
		die("cannot write '%s': %s", value, strerror(errno));
}

int occurrences(const char *haystack, const char *needle)
{
	int count = 0;

	for (; (haystack = strstr(haystack, needle)); haystack++)
		count++;
	return count;
}

void suite_begin(enum suite_needs needs)
{
	if (geteuid())
		ksft_exit_skip("needs root\n");
	if (!exists(control_file("counters")) || !exists(tracefs_file("events")))
		ksft_exit_skip("needs CONFIG_PMU_TRACE or its module, and tracefs mounted\n");
	if ((needs & NEEDS_EVENTS) && !has_events())
		ksft_exit_skip("needs CONFIG_PERF_TRACE_COUNTERS\n");
	if ((needs & NEEDS_PMU) && !counting_cpus())
		ksft_exit_skip("the machine has no PMU\n");
	if ((needs & NEEDS_IDLE_TRACER) && !tracer_is_off())
		ksft_exit_skip("somebody is using the tracer\n");
	if ((needs & NEEDS_FREE_COUNTERS) && !max_columns())
		ksft_exit_skip("needs free counters for cycles and an event\n");

	/* perf lowers this for good if an overflow interrupt is slow, and any counter can wrap. */
	preserve("/proc/sys/kernel/perf_event_max_sample_rate");
	undo_automatically();
}
