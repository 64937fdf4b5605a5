/* SPDX-License-Identifier: GPL-2.0 */
/* The scheduler's own events. */
#ifndef CTRTRACE_READ_EVENTS_SCHED_H
#define CTRTRACE_READ_EVENTS_SCHED_H

#include "read/events/event.h"

extern const struct event_type fork_event;
extern const struct event_type exit_event;
extern const struct event_type switch_event;

/* Its text is slow to read and seldom needed, so parse_event() leaves it to this. */
bool parse_switch_names(const char *event, struct record *record);

#endif
