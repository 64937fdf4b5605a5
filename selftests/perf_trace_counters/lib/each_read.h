/* SPDX-License-Identifier: GPL-2.0 */
/*
 * TEST_F(reads, ...) runs once with each way of reading the counters, and once
 * more through the log; on home_cpu() and ahead of other tasks. A kernel without
 * the direct read always goes through perf; the program "cost" is the one to tell.
 */
#ifndef SELFTESTS_EACH_READ_H
#define SELFTESTS_EACH_READ_H

#include "harness.h"

FIXTURE(reads) {
};

FIXTURE_VARIANT(reads) {
	bool direct;
	bool log;
};

FIXTURE_VARIANT_ADD(reads, direct) {
	.direct = true,
};

FIXTURE_VARIANT_ADD(reads, perf) {
	.direct = false,
};

FIXTURE_VARIANT_ADD(reads, log) {
	.direct = true,
	.log = true,
};

FIXTURE_SETUP(reads)
{
	choose_read(variant->direct);
	if (variant->log)
		read_through_log();
	take_home_cpu();
}

FIXTURE_TEARDOWN(reads)
{
}

#endif
