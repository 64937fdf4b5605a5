/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CTRTRACE_SPREAD_H
#define CTRTRACE_SPREAD_H

#include "util.h"

struct bucket {
	u64 nr;
	u32 key;
};

/* The least, median and greatest of any number of values; all zeros has none. */
struct spread {
	u64 nr;
	u64 min;
	u64 max;
	struct bucket *buckets;
	u32 nr_buckets;
};

void spread_add(struct spread *spread, u64 value);
u64 spread_median(const struct spread *spread);

#endif
