/* SPDX-License-Identifier: GPL-2.0 */
/* TEST_F(event_reads, ...) is as in each_read.h, for what does not hold of the log. */
#ifndef SELFTESTS_EVENT_READS_H
#define SELFTESTS_EVENT_READS_H

#include "harness.h"

FIXTURE(event_reads) {
};

FIXTURE_VARIANT(event_reads) {
	bool direct;
};

FIXTURE_VARIANT_ADD(event_reads, direct) {
	.direct = true,
};

FIXTURE_VARIANT_ADD(event_reads, perf) {
	.direct = false,
};

FIXTURE_SETUP(event_reads)
{
	choose_read(variant->direct);
	take_home_cpu();
}

FIXTURE_TEARDOWN(event_reads)
{
}

#endif
