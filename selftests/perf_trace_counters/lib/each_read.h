/* SPDX-License-Identifier: GPL-2.0 */
/*
 * TEST_F(reads, ...) runs once with each way of reading the counters, on
 * home_cpu() and ahead of other tasks. A kernel without the direct read goes
 * through perf both times; the program "cost" is the one to tell.
 */
#ifndef SELFTESTS_EACH_READ_H
#define SELFTESTS_EACH_READ_H

#include "harness.h"

FIXTURE(reads) {
};

FIXTURE_VARIANT(reads) {
	bool direct;
};

FIXTURE_VARIANT_ADD(reads, direct) {
	.direct = true,
};

FIXTURE_VARIANT_ADD(reads, perf) {
	.direct = false,
};

FIXTURE_SETUP(reads)
{
	choose_read(variant->direct);
	take_home_cpu();
}

FIXTURE_TEARDOWN(reads)
{
}

#endif
