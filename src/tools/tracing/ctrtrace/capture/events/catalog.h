/* SPDX-License-Identifier: GPL-2.0 */
/* The names that perf and the Arm architecture give to events, on any machine. */
#ifndef CTRTRACE_CAPTURE_EVENTS_CATALOG_H
#define CTRTRACE_CAPTURE_EVENTS_CATALOG_H

#include "base/util.h"

struct named_event {
	const char *name;
	u32 number;
};

/* Each list ends with an event that has no name. */

/* Those that the kernel's list takes; the number is an enum perf_hw_id. */
extern const struct named_event generic_events[];

const struct named_event *event_by_number(const struct named_event *events, u32 number);

#endif
