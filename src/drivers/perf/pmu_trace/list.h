/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The list of events to count, and its parser.
 */
#ifndef _PMU_TRACE_LIST_H
#define _PMU_TRACE_LIST_H

#include <linux/perf/pmu_trace.h>

#define PMU_TRACE_ITEM_SIZE	80
#define PMU_TRACE_SEPARATORS	", "

struct arm_pmu;

/**
 * struct pmu_trace_item - one event of a list, as in "armv8_cortex_a55/r17/:u"
 * @name:	all of it, which is the column's name
 * @cluster:	the only PMU that is to count it, or ""
 * @event:	a name or a number
 * @mode:	'u' or 'k' to count in that mode only, or 0
 */
struct pmu_trace_item {
	char name[PMU_TRACE_ITEM_SIZE];
	char cluster[PMU_TRACE_ITEM_SIZE];
	char event[PMU_TRACE_ITEM_SIZE];
	char mode;
};

enum pmu_trace_policy {
	PMU_TRACE_DEFAULT,	/* count as much of the list as can be had */
	PMU_TRACE_STRICT,	/* the user wrote it: no free counter is an error */
	PMU_TRACE_PASSIVE,	/* claim nothing, and report what others count */
};

/**
 * struct pmu_trace_list - what to count in ctr0 onwards
 * @policy:	how to go about it
 * @nr_items:	how many of @items are in use
 * @items:	the events
 * @names:	the items' names, comma-separated
 */
struct pmu_trace_list {
	enum pmu_trace_policy policy;
	unsigned int nr_items;
	struct pmu_trace_item items[PMU_TRACE_MAX_ITEMS];
	char names[PMU_TRACE_MAX_ITEMS * PMU_TRACE_ITEM_SIZE];
};

extern const struct pmu_trace_item pmu_trace_cycles_item;

int pmu_trace_fold_text(char *text, size_t len);
struct pmu_trace_list *pmu_trace_list_parse(char *text, size_t len);
const char *pmu_trace_list_text(const struct pmu_trace_list *list);
size_t pmu_trace_list_item_pos(const struct pmu_trace_list *list, unsigned int n);
int pmu_trace_item_number(const struct pmu_trace_item *item, struct arm_pmu *pmu);

#endif /* _PMU_TRACE_LIST_H */
