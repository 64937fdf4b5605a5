// SPDX-License-Identifier: GPL-2.0
/*
 * translate LIST PMU...: what ctrtrace makes of "-e LIST" on made-up PMUs, which
 * unlike QEMU's have caches. Prints the kernel's list, and then each slot's column.
 */
#include <linux/perf_event.h>
#include <stdio.h>

#include "capture/events/translate.h"

static struct named_event events[] = {
	{ "l1d_cache_refill", 0x03 }, { "l1d_cache", 0x04 }, { "l1d_tlb_refill", 0x05 },
	{ "inst_retired", 0x08 }, { "br_mis_pred", 0x10 }, { "cpu_cycles", 0x11 },
	{ "l2d_cache_refill", 0x17 }, {}
};

int main(int argc, char **argv)
{
	struct translation translation;
	struct columns columns = {};
	struct pmus pmus = {};

	for (int i = 2; i < argc; i++)
		pmus.at[pmus.nr++] = (struct pmu){
			argv[i], events,
			BIT(PERF_COUNT_HW_CPU_CYCLES) | BIT(PERF_COUNT_HW_INSTRUCTIONS),
		};
	columns_init(&columns);
	translate_events(argv[1], &pmus, &translation, &columns);

	puts(translation.list);
	for (int slot = 0; slot < translation.nr_slots; slot++)
		puts(columns.at[translation.column_of[slot]].name);
	return 0;
}
