// SPDX-License-Identifier: GPL-2.0
/* What the kernel's status file knows, and a trace does not. */

#include <stdlib.h>
#include <tracefs.h>

#include "session.h"

char *read_control(const char *name)
{
	char path[64], *text;

	snprintf(path, sizeof(path), "perf_trace_counters/%s", name);
	text = tracefs_instance_file_read(NULL, path, NULL);
	if (!text)
		die("cannot read %s in tracefs: %m", path);
	return text;
}

static struct text value_of(struct text line, const char *key)
{
	while (line.len) {
		struct text value = text_split(&line, ' ');

		if (text_is(text_split(&value, '='), key))
			return value;
	}
	return text_of("-");
}

/* A column that was never to be had shows as not counted, and needs no warning. */
static void warn_of_state(struct trace *trace, struct text line)
{
	struct text event = value_of(line, "event"), state = value_of(line, "state");

	if (text_is(state, "no-free-counter") || text_is(state, "lost"))
		trace_warn(trace, "%.*s is not counted on every CPU: %s", (int)event.len, event.s,
			   text_is(state, "lost") ? "perf took its counter" : "no counter is free");
}

/* Each PMU is a cluster, unless the user has named some. */
void status_read(struct trace *trace, struct clusters *clusters)
{
	char *status = read_control("status");
	bool named = clusters->nr;

	for (struct text rest = text_of(status); rest.len;) {
		struct text line = text_split(&rest, '\n'), pmu = value_of(line, "pmu");
		unsigned long cpu = strtoul(value_of(line, "cpu").s, NULL, 10);

		warn_of_state(trace, line);
		if (!named && cpu < MAX_CPUS && !text_is(pmu, "-"))
			clusters_add(clusters, pmu, cpu);
	}
	free(status);
}
