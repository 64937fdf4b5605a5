// SPDX-License-Identifier: GPL-2.0
/*
 * A median in bounded memory. Values that agree in their top PRECISION bits
 * share a bucket, whose middle is then within 0.4% of each.
 */

#include "spread.h"

#define PRECISION	8

static u32 key_of(u64 value)
{
	int shift = value >> PRECISION ? 64 - PRECISION - __builtin_clzll(value) : 0;

	return shift << PRECISION | value >> shift;
}

static u64 middle_of(u32 key)
{
	int shift = key >> PRECISION;

	return ((u64)(key & (BIT(PRECISION) - 1)) << shift) + (1ULL << shift >> 1);
}

static struct bucket *get_bucket(struct spread *spread, u32 key)
{
	u32 low = 0, high = spread->nr_buckets;

	while (low < high) {
		u32 middle = (low + high) / 2;

		if (spread->buckets[middle].key == key)
			return &spread->buckets[middle];
		if (spread->buckets[middle].key < key)
			low = middle + 1;
		else
			high = middle;
	}

	spread->buckets = grow(spread->buckets, spread->nr_buckets, sizeof(struct bucket));
	memmove(&spread->buckets[low + 1], &spread->buckets[low],
		(spread->nr_buckets++ - low) * sizeof(struct bucket));
	spread->buckets[low] = (struct bucket){ .key = key };
	return &spread->buckets[low];
}

void spread_add(struct spread *spread, u64 value)
{
	if (!spread->nr++ || value < spread->min)
		spread->min = value;
	if (value > spread->max)
		spread->max = value;
	get_bucket(spread, key_of(value))->nr++;
}

static u64 value_at(const struct spread *spread, u64 rank)
{
	const struct bucket *bucket = spread->buckets;
	u64 value;

	if (rank == 0 || rank == spread->nr - 1)
		return rank ? spread->max : spread->min;

	for (; rank >= bucket->nr; bucket++)
		rank -= bucket->nr;
	value = middle_of(bucket->key);
	return value < spread->min ? spread->min : value > spread->max ? spread->max : value;
}

u64 spread_median(const struct spread *spread)
{
	u64 low = value_at(spread, (spread->nr - 1) / 2), high = value_at(spread, spread->nr / 2);

	return low + (high - low) / 2;
}
