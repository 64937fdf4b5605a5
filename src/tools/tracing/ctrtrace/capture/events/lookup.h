/* SPDX-License-Identifier: GPL-2.0 */
/* What a name means on one PMU, which names it has, and what to say of one that it lacks. */
#ifndef CTRTRACE_CAPTURE_EVENTS_LOOKUP_H
#define CTRTRACE_CAPTURE_EVENTS_LOOKUP_H

#include "capture/pmu.h"

/* @kind is "generic", "cache" or "pmu". A generic event's @number is 0. */
typedef void (*event_fn)(const char *name, const char *kind, u32 number, void *data);

/* Calls @fn for each event that @pmu is known to have. */
void lookup_each_event(const struct pmu *pmu, event_fn fn, void *data);

#endif
