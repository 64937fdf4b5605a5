/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one header that a test program needs. The programs run as root, and
 * take these from the environment:
 *
 * PTC_QEMU=1		the kernel runs under "qemu -icount", so counts are exact
 * PTC_HOTPLUG=1	"hotplug" and "stress" may take CPUs offline
 * PTC_SUSPEND=1	"power" may suspend the machine
 * PTC_LOCKDOWN=1	"access" may lock the kernel down, until it reboots
 * PTC_BOOT_LIST=LIST	what "from_boot" should find in the file "counters"
 * PTC_SEED=N		for the generated lists and the stress run
 * PTC_STRESS_ROUNDS=N	how often, at least, "stress" does each thing
 */
#ifndef SELFTESTS_HARNESS_H
#define SELFTESTS_HARNESS_H

#include "../../kselftest_harness.h"

#include <fcntl.h>
#include <sched.h>

#include "verify.h"

/* For a test in which the log cannot stand in for the other events. */
#define SKIP_WITHOUT_EVENTS(statement) do {				\
	if (!has_events())						\
		SKIP(statement, "needs CONFIG_PERF_TRACE_COUNTERS");	\
} while (0)

#endif
