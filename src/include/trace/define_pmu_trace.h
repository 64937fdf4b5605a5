/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Takes the place of define_trace.h for events that need the PMU's counters.
 * The file that creates them must define consumer_event_reg(), which becomes
 * their class's reg().
 *
 * Such an event must claim counters and attach probes when it gets a user, and
 * be able to refuse. TRACE_EVENT_FN() will not do, since its hook runs under
 * tracepoints_mutex. Nor can reg() be replaced in an initcall, since
 * trace_event= acts before the first. TRACE_EVENT() has no way to name another
 * reg(), hence the macro.
 */
#ifdef CREATE_TRACE_POINTS

static int consumer_event_reg(struct trace_event_call *call, enum trace_reg type, void *data);

#define trace_event_reg consumer_event_reg
#include <trace/define_trace.h>
#undef trace_event_reg

#endif
