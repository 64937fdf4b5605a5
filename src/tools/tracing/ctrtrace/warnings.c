// SPDX-License-Identifier: GPL-2.0
/* What a trace lacks. A figure that is short must never pass for a whole one. */

#include <stdarg.h>
#include <stdio.h>

#include "trace.h"

void trace_warn(struct trace *trace, const char *format, ...)
{
	char warning[512];
	va_list args;

	va_start(args, format);
	vsnprintf(warning, sizeof(warning), format, args);
	va_end(args);

	for (size_t i = 0; i < trace->nr_warnings; i++)
		if (!strcmp(trace->warnings[i], warning))
			return;
	trace->warnings = grow(trace->warnings, trace->nr_warnings, sizeof(*trace->warnings));
	trace->warnings[trace->nr_warnings++] = text_dup(text_of(warning));
}

/* The records known to be missing: a loss of unknown size is at least one. */
u64 trace_lost(const struct trace *trace)
{
	return trace->loss.count ?: trace->loss.uncounted || trace->loss.wrapped;
}

static void warn_of_loss(struct trace *trace)
{
	const struct loss_record *loss = &trace->loss;
	u64 lost = trace_lost(trace);

	if (!lost)
		return;
	trace_warn(trace, "%s%s%llu record%s lost, so totals are too low; use a larger buffer",
		   loss->wrapped ? "the buffer wrapped: " : "",
		   loss->uncounted || !loss->count ? "at least " : "",
		   lost, lost == 1 ? " was" : "s were");
}

static void warn_of_silent_cpus(struct trace *trace)
{
	int first = 0, nr = 0;

	for (int i = trace->nr_cpus - 1; i >= 0; i--) {
		const struct layout *layout = &trace->cpus[i].layout;

		if ((layout->stated & BIT(SLOT_CYCLES)) && !layout->counted) {
			first = i;
			nr++;
		}
	}
	if (nr)
		trace_warn(trace, "nothing is counted on %d CPU%s, from CPU %d; what ran there is missing",
			   nr, plural(nr), first);
}

void trace_warn_of_gaps(struct trace *trace)
{
	warn_of_loss(trace);
	warn_of_silent_cpus(trace);
	if (trace->nr_gaps && !trace->filtered)
		trace_warn(trace, "slices are missing in %llu place%s: the trace was filtered, paused or lost records",
			   trace->nr_gaps, plural(trace->nr_gaps));
	if (trace->in_ticks)
		trace_warn(trace, "the trace's clock does not count in seconds, so times are unknown");
	if (trace->columns.overflowed)
		trace_warn(trace, "the trace has over %d different columns; later ones are left out",
			   MAX_COLUMNS - 1);
}

void trace_print_warnings(const struct trace *trace)
{
	for (size_t i = 0; i < trace->nr_warnings; i++)
		complain("warning: %s", trace->warnings[i]);
}

/* For a live view, in which each interval stands alone. */
void trace_forget_warnings(struct trace *trace)
{
	while (trace->nr_warnings)
		release(trace->warnings[--trace->nr_warnings]);
}
