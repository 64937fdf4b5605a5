// SPDX-License-Identifier: GPL-2.0

#include <dirent.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>

#include "base/map.h"
#include "capture/pmu.h"

/*
 * The PMUv3 driver lists those of these common events that the PMU's PMCEID
 * registers have. It never lists CHAIN (0x1e), and not every kernel lists the
 * others. The lists of other drivers are fixed, and say nothing of the hardware.
 */
static const struct {
	u32 first;
	u32 last;
} listable[] = {
	{ 0x01, 0x1d }, { 0x1f, 0x3f },
	{ 0x4000, 0x4006 }, { 0x4009, 0x400b }, { 0x4020, 0x4022 }, { 0x4024, 0x4026 },
};

static bool is_listable(struct text pmu, u32 number)
{
	if (!text_begins(pmu, "armv8_") && !text_begins(pmu, "armv9_"))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(listable); i++)
		if (number >= listable[i].first && number <= listable[i].last)
			return true;
	return false;
}

static void add_event(struct map *numbers, const char *path)
{
	FILE *file = fopen(path, "re");
	u32 number;

	if (!file)
		return;
	if (fscanf(file, "event=%x", &number) == 1)
		map_get(numbers, number, 0, 0);
	fclose(file);
}

static void read_events(struct map *numbers, struct text pmu)
{
	struct dirent *entry;
	char path[PATH_MAX];
	DIR *events;
	int len = snprintf(path, sizeof(path), "/sys/bus/event_source/devices/%.*s/events/",
			   (int)pmu.len, pmu.s);

	events = opendir(path);
	if (!events)
		return;
	while ((entry = readdir(events))) {
		snprintf(path + len, sizeof(path) - len, "%s", entry->d_name);
		add_event(numbers, path);
	}
	closedir(events);
}

bool pmu_lacks_event(struct text pmu, u32 number)
{
	static struct map names, lists;
	struct map *numbers;

	if (!is_listable(pmu, number))
		return false;

	numbers = map_get(&lists, (uintptr_t)map_intern(&names, pmu), 0, sizeof(*numbers));
	if (!numbers->nr)
		read_events(numbers, pmu);
	return numbers->nr && !map_find(numbers, number, 0);
}
