/* SPDX-License-Identifier: GPL-2.0 */
/*
 * TEST_F(reads, ...) runs once with each way of reading the counters, and once
 * more through the log; on home_cpu() and ahead of other tasks. A kernel without
 * the direct read always goes through perf; the program "cost" is the one to tell.
 *
 * READS_FIXTURE() makes a fixture without the log, for what holds of Qualcomm's
 * events alone.
 */
#ifndef SELFTESTS_EACH_READ_H
#define SELFTESTS_EACH_READ_H

#include "harness.h"

#define READS_FIXTURE(name)			\
	FIXTURE(name) {				\
	};					\
	FIXTURE_VARIANT(name) {			\
		bool direct;			\
		bool log;			\
	};					\
	FIXTURE_SETUP(name)			\
	{					\
		choose_read(variant->direct);	\
		if (variant->log)		\
			read_through_log();	\
		take_home_cpu();		\
	}					\
	FIXTURE_TEARDOWN(name)			\
	{					\
	}					\
	FIXTURE_VARIANT_ADD(name, direct) {	\
		.direct = true,			\
	};					\
	FIXTURE_VARIANT_ADD(name, perf) {	\
		.direct = false,		\
	}

READS_FIXTURE(reads);

FIXTURE_VARIANT_ADD(reads, log) {
	.direct = true,
	.log = true,
};

#endif
