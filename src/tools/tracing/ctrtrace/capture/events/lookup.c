// SPDX-License-Identifier: GPL-2.0

#include <stdio.h>

#include "capture/events/cache.h"
#include "capture/events/lookup.h"

void lookup_each_event(const struct pmu *pmu, event_fn fn, void *data)
{
	char name[CACHE_NAME_SIZE];

	for (const struct named_event *event = generic_events; event->name; event++)
		if (pmu->generic & BIT(event->number))
			fn(event->name, "generic", 0, data);

	for (int event = 0; event < NR_CACHE_EVENTS; event++) {
		u32 number = cache_event_number(event, pmu);

		cache_event_name(event, name);
		if (number)
			fn(name, "cache", number, data);
	}

	for (const struct named_event *event = pmu->events; event->name; event++)
		fn(event->name, "pmu", event->number, data);
}
