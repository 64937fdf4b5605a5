// SPDX-License-Identifier: GPL-2.0

#include "model/passes/store.h"

#define BLOCK_SIZE	(256 * 1024)
#define MAX_NUMBER_SIZE	10
#define MAX_PACKED_SIZE	((9 + MAX_COLUMNS + 2 * MAX_KEPT_AMOUNTS) * MAX_NUMBER_SIZE)

/* Seven bits to a byte, the low ones first. */
static u8 *put_number(u8 *p, u64 number)
{
	for (; number >= 0x80; number >>= 7)
		*p++ = number | 0x80;
	*p++ = number;
	return p;
}

static u8 *put_usage(u8 *p, const struct usage *usage)
{
	u32 counted = usage->counts.counted & ~BIT(COLUMN_NS);

	p = put_number(p, usage->gap_ns);
	p = put_number(p, usage->clocked_ns);
	p = put_number(p, usage->clock_cycles);
	p = put_number(p, counted);
	p = put_number(p, counted & usage->counts.missed);
	while (counted)
		p = put_number(p, usage->counts.value[take_lowest_bit(&counted)]);
	return p;
}

const u8 *store_pack(struct store *store, const struct usage *usage, struct faults faults,
		     const struct tally *tally)
{
	u8 *start, *p;

	if (store->left < MAX_PACKED_SIZE) {
		store->block = zalloc(BLOCK_SIZE);
		store->left = BLOCK_SIZE;
	}
	start = store->block;
	p = put_usage(start, usage);
	p = put_number(p, (u64)faults.minor << 1 | faults.known);
	p = put_number(p, faults.major);
	p = put_number(p, tally->nr);
	for (u32 i = 0; i < tally->nr; i++) {
		p = put_number(p, ((const struct reason *)tally->at[i].key)->id);
		p = put_number(p, tally->at[i].ns);
	}
	store->left -= p - start;
	store->block = p;
	return start;
}
