// SPDX-License-Identifier: GPL-2.0
/*
 * The list of events to count.
 *
 *   list:  "default" | "passive" | up to six items
 *   item:  (EVENT | PMU "/" EVENT "/") [":u" | ":k"]
 *   EVENT: a generic name of perf's | a name in sysfs | "r" HEX | "0x" HEX
 *
 * A list keeps names and not numbers, because one name may be a different
 * number on each cluster.
 */

#include <linux/ctype.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "error.h"
#include "list.h"
#include "pmu.h"

#define DEFAULT_ITEMS	"instructions,cache-misses,branch-misses"

const struct pmu_trace_item pmu_trace_cycles_item = { .name = "cycles", .event = "cycles" };

static const struct {
	const char *name;
	enum perf_hw_id id;
} generic_events[] = {
	{ "cycles",			PERF_COUNT_HW_CPU_CYCLES },
	{ "cpu-cycles",			PERF_COUNT_HW_CPU_CYCLES },
	{ "instructions",		PERF_COUNT_HW_INSTRUCTIONS },
	{ "cache-references",		PERF_COUNT_HW_CACHE_REFERENCES },
	{ "cache-misses",		PERF_COUNT_HW_CACHE_MISSES },
	{ "branches",			PERF_COUNT_HW_BRANCH_INSTRUCTIONS },
	{ "branch-instructions",	PERF_COUNT_HW_BRANCH_INSTRUCTIONS },
	{ "branch-misses",		PERF_COUNT_HW_BRANCH_MISSES },
	{ "bus-cycles",			PERF_COUNT_HW_BUS_CYCLES },
	{ "stalled-cycles-frontend",	PERF_COUNT_HW_STALLED_CYCLES_FRONTEND },
	{ "idle-cycles-frontend",	PERF_COUNT_HW_STALLED_CYCLES_FRONTEND },
	{ "stalled-cycles-backend",	PERF_COUNT_HW_STALLED_CYCLES_BACKEND },
	{ "idle-cycles-backend",	PERF_COUNT_HW_STALLED_CYCLES_BACKEND },
	{ "ref-cycles",			PERF_COUNT_HW_REF_CPU_CYCLES },
};

/* Returns the digits of "r17" or "0x17", and NULL for a name. */
static const char *hex_digits(const char *event)
{
	size_t prefix = str_has_prefix(event, "r") ?: str_has_prefix(event, "0x");
	const char *digits = event + prefix;

	if (!prefix || !*digits || digits[strspn(digits, "0123456789abcdef")])
		return NULL;

	return digits;
}

static int event_number(const char *event, struct arm_pmu *pmu)
{
	const char *digits = hex_digits(event);
	u64 number;
	int i;

	if (digits)
		return kstrtou64(digits, 16, &number) ?: pmu_trace_pmu_numbered_event(pmu, number);

	for (i = 0; i < ARRAY_SIZE(generic_events); i++) {
		if (!strcmp(event, generic_events[i].name))
			return pmu_trace_pmu_generic_event(pmu, generic_events[i].id);
	}

	return pmu_trace_pmu_named_event(pmu, event);
}

/*
 * Returns the number that @pmu knows @item by, -ENXIO if the item is for
 * another cluster, or one of the errors in pmu.c.
 */
int pmu_trace_item_number(const struct pmu_trace_item *item, struct arm_pmu *pmu)
{
	int number;

	if (item->cluster[0] && strcasecmp(item->cluster, pmu->name))
		return -ENXIO;

	number = event_number(item->event, pmu);
	if (number >= 0 && item->mode && (pmu->pmu.capabilities & PERF_PMU_CAP_NO_EXCLUDE))
		return -ENOENT;

	return number;
}

/* Some CPU must have the item. If none does, blame the nearest miss. */
static enum pmu_trace_error check_item(const struct pmu_trace_item *item)
{
	enum pmu_trace_error error = ERR_NO_PMU;
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		struct arm_pmu *pmu = pmu_trace_pmu_of(cpu);

		if (!pmu)
			continue;

		switch (pmu_trace_item_number(item, pmu)) {
		case -ENXIO:
			if (error == ERR_NO_PMU)
				error = ERR_UNKNOWN_PMU;
			break;
		case -EINVAL:
			if (error != ERR_UNSUPPORTED)
				error = ERR_UNKNOWN_EVENT;
			break;
		case -ERANGE:
			error = ERR_TOO_WIDE;
			break;
		case -ENOENT:
			error = ERR_UNSUPPORTED;
			break;
		case -ENOMEM:
			return ERR_NO_MEMORY;
		default:
			return ERR_NONE;
		}
	}

	return error;
}

/* Fills in the rest of @item from its name. */
static enum pmu_trace_error split_item(struct pmu_trace_item *item)
{
	char copy[PMU_TRACE_ITEM_SIZE], *mode = copy, *rest, *event;

	strscpy(copy, item->name, sizeof(copy));
	rest = strsep(&mode, ":");
	event = strsep(&rest, "/");

	if (rest) {
		strscpy(item->cluster, event, sizeof(item->cluster));
		event = strsep(&rest, "/");
		if (!item->cluster[0] || !rest || *rest)
			return ERR_BAD_CLUSTER;
	}
	if (!*event)
		return ERR_NO_EVENT;
	if (mode && strcmp(mode, "u") && strcmp(mode, "k"))
		return ERR_BAD_MODE;

	strscpy(item->event, event, sizeof(item->event));
	item->mode = mode ? *mode : 0;

	return ERR_NONE;
}

static enum pmu_trace_error add_item(struct pmu_trace_list *list, const char *name, size_t len)
{
	struct pmu_trace_item *item = &list->items[list->nr_items];

	if (list->nr_items == PMU_TRACE_MAX_ITEMS)
		return ERR_TOO_MANY;
	if (len >= sizeof(item->name))
		return ERR_TOO_LONG;

	memcpy(item->name, name, len);
	if (list->nr_items++)
		strlcat(list->names, ",", sizeof(list->names));
	strlcat(list->names, item->name, sizeof(list->names));

	return split_item(item);
}

static int add_items(struct pmu_trace_list *list, const char *text)
{
	size_t pos = strspn(text, PMU_TRACE_SEPARATORS);

	if (!text[pos])
		return pmu_trace_log_error(ERR_NO_EVENT, text, 0);

	while (text[pos]) {
		size_t len = strcspn(text + pos, PMU_TRACE_SEPARATORS);
		enum pmu_trace_error error = add_item(list, text + pos, len);

		if (error)
			return pmu_trace_log_error(error, text, pos);
		pos += len + strspn(text + pos + len, PMU_TRACE_SEPARATORS);
	}

	return 0;
}

/* Returns where item @n begins in list->names. */
size_t pmu_trace_list_item_pos(const struct pmu_trace_list *list, unsigned int n)
{
	size_t pos = 0;

	while (n--)
		pos += strlen(list->items[n].name) + 1;

	return pos;
}

static int check_items(const struct pmu_trace_list *list)
{
	unsigned int n;

	for (n = 0; n < list->nr_items; n++) {
		enum pmu_trace_error error = check_item(&list->items[n]);

		if (error)
			return pmu_trace_log_error(error, list->names,
						   pmu_trace_list_item_pos(list, n));
	}

	return 0;
}

static int check_for_pmu(const char *text)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		if (pmu_trace_pmu_of(cpu))
			return 0;
	}

	return pmu_trace_log_error(ERR_NO_PMU, text, 0);
}

/* Leaves one line of printable lower case, which is safe to quote in error_log. */
int pmu_trace_fold_text(char *text, size_t len)
{
	char *c, *bad = NULL;

	for (c = text; c < text + len; c++) {
		if (isascii(*c) && (isgraph(*c) || isspace(*c))) {
			*c = isspace(*c) ? ' ' : tolower(*c);
		} else {
			*c = '?';
			bad = bad ?: c;
		}
	}

	return bad ? pmu_trace_log_error(ERR_BAD_CHARACTER, text, bad - text) : 0;
}

static int fill_list(struct pmu_trace_list *list, const char *text)
{
	if (!*text || !strcmp(text, "default")) {
		list->policy = PMU_TRACE_DEFAULT;
		return add_items(list, DEFAULT_ITEMS);
	}

	if (!strcmp(text, "passive")) {
		list->policy = PMU_TRACE_PASSIVE;
		return check_for_pmu(text);
	}

	list->policy = PMU_TRACE_STRICT;
	return add_items(list, text) ?: check_items(list);
}

/**
 * pmu_trace_list_parse() - make a list from what a user wrote
 * @text:	@len bytes of any kind and a NUL; overwritten
 * @len:	the length of @text
 *
 * Return: a list to kfree(), or an ERR_PTR() whose cause is in error_log.
 */
struct pmu_trace_list *pmu_trace_list_parse(char *text, size_t len)
{
	struct pmu_trace_list *list = kzalloc_obj(*list);
	int err;

	if (!list)
		return ERR_PTR(-ENOMEM);

	err = pmu_trace_fold_text(text, len) ?: fill_list(list, strim(text));
	if (err) {
		kfree(list);
		return ERR_PTR(err);
	}

	return list;
}

/* Returns text that parses to the same list. */
const char *pmu_trace_list_text(const struct pmu_trace_list *list)
{
	switch (list->policy) {
	case PMU_TRACE_DEFAULT:
		return "default";
	case PMU_TRACE_PASSIVE:
		return "passive";
	default:
		return list->names;
	}
}
