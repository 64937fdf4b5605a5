// SPDX-License-Identifier: GPL-2.0
/*
 * choose-topdown LIST PMU,SLOTS,EVENTS,MIDR...: what "record -e LIST" makes of made-up
 * CPUs, one for each argument. EVENTS is 0 for no stall events, 1 for those in cycles,
 * and 2 for those in slots too. Prints the kernel's list, and then the trace's notes.
 */
#include <err.h>
#include <linux/perf_event.h>
#include <stdio.h>

#include "base/alloc.h"
#include "capture/events/translate.h"
#include "read/datnotes.h"

static struct named_event events[] = {
	{ "op_retired", 0x3a }, { "op_spec", 0x3b }, { "stall_slot_backend", 0x3d },
	{ "stall_slot_frontend", 0x3e }, { "stall_slot", 0x3f },
	{ "stall_frontend", 0x23 }, { "stall_backend", 0x24 },
	{ "inst_retired", 0x08 }, { "br_mis_pred", 0x10 }, {}
};

static void add_cpu(struct pmus *pmus, int cpu, const char *text)
{
	static const int first_event[] = { 7, 5, 0 };
	u32 slots, level;
	char name[32];
	int i = 0;

	if (sscanf(text, "%31[^,],%u,%u,%x", name, &slots, &level, &pmus->midr[cpu]) != 4)
		errx(2, "'%s' is no CPU", text);
	while (i < pmus->nr && strcmp(pmus->at[i].name, name))
		i++;
	if (i == pmus->nr)
		pmus->at[pmus->nr++] = (struct pmu){
			text_dup(text_of(name)), events + first_event[level],
			BIT(PERF_COUNT_HW_CPU_CYCLES) | BIT(PERF_COUNT_HW_INSTRUCTIONS), slots,
		};
	pmus->of_cpu[cpu] = i + 1;
}

int main(int argc, char **argv)
{
	static struct translation translation;
	static struct clusters clusters;
	static struct trace trace = { .clusters = &clusters, .live = true };
	static struct pmus pmus;

	for (int i = 2; i < argc; i++)
		add_cpu(&pmus, i - 2, argv[i]);
	columns_init(&trace.columns);
	translate_events(argv[1], &pmus, &translation, &trace.columns);
	trace.warnings = translation.warnings;

	printf("%s\n%s", translation.list, dat_notes_make(&trace));
	return 0;
}
