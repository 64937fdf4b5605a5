/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_TRACE_LIST_H
#define _PERF_TRACE_LIST_H

#include <linux/types.h>

#define PTC_MAX_ITEMS	6
#define PTC_ITEM_SIZE	80

struct arm_pmu;

/**
 * struct ptc_item - one event of a list, as in "armv8_cortex_a55/r17/:u"
 * @name:	all of it, which is the column's name
 * @cluster:	the only PMU that is to count it, or ""
 * @event:	a name or a number
 * @mode:	'u' or 'k' to count in that mode only, or 0
 */
struct ptc_item {
	char name[PTC_ITEM_SIZE];
	char cluster[PTC_ITEM_SIZE];
	char event[PTC_ITEM_SIZE];
	char mode;
};

enum ptc_policy {
	PTC_DEFAULT,	/* count as much of the list as can be had */
	PTC_STRICT,	/* the user wrote it: no free counter is an error */
	PTC_PASSIVE,	/* claim nothing, and report what others count */
};

/**
 * struct ptc_list - what to count in ctr0 onwards
 * @policy:	how to go about it
 * @nr_items:	how many of @items are in use
 * @items:	the events
 * @names:	the items' names, joined by commas
 */
struct ptc_list {
	enum ptc_policy policy;
	unsigned int nr_items;
	struct ptc_item items[PTC_MAX_ITEMS];
	char names[PTC_MAX_ITEMS * PTC_ITEM_SIZE];
};

struct ptc_list *ptc_list_parse(char *text, size_t len);
const char *ptc_list_text(const struct ptc_list *list);
size_t ptc_list_item_pos(const struct ptc_list *list, unsigned int n);
int ptc_item_number(const struct ptc_item *item, struct arm_pmu *pmu);

#endif /* _PERF_TRACE_LIST_H */
