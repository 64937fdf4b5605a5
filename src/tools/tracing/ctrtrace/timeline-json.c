// SPDX-License-Identifier: GPL-2.0
/* The pieces of Trace Event JSON, whose times are in microseconds. */

#include "escape.h"
#include "timeline.h"

void begin_event(FILE *out, char phase, struct text name, struct track track, u64 time)
{
	fprintf(out, ",\n{\"ph\":\"%c\",\"pid\":%d,\"tid\":%d,\"ts\":%llu.%03llu,\"name\":",
		phase, track.pid, track.tid, time / 1000, time % 1000);
	put_json(out, name);
}

void put_duration(FILE *out, u64 ns)
{
	fprintf(out, ",\"dur\":%llu.%03llu", ns / 1000, ns % 1000);
}

static void put_name(FILE *out, const char *what, struct track track, struct text name)
{
	begin_event(out, 'M', text_of(what), track, 0);
	fputs(",\"args\":{\"name\":", out);
	put_json(out, name);
	fputs("}}", out);
}

static void put_place(FILE *out, const char *what, struct track track, int place)
{
	begin_event(out, 'M', text_of(what), track, 0);
	fprintf(out, ",\"args\":{\"sort_index\":%d}}", place);
}

void name_process(FILE *out, int pid, struct text name, int place)
{
	put_name(out, "process_name", (struct track){ pid, pid }, name);
	put_place(out, "process_sort_index", (struct track){ pid, pid }, place);
}

void name_thread(FILE *out, struct track track, struct text name)
{
	put_name(out, "thread_name", track, name);
	put_place(out, "thread_sort_index", track, track.tid);
}
