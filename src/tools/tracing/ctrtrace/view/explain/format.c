// SPDX-License-Identifier: GPL-2.0

#include "base/escape.h"
#include "view/explain/format.h"

static const char * const time_names[NR_TIMES] = {
	"running", "irq", "runnable", "blocked", "unknown",
};

static bool is_told_apart(const struct threads *threads, enum time_kind kind)
{
	if (kind == TIME_RUNNING)
		return threads_know_running(threads);
	if (kind == TIME_IRQ)
		return threads_know_running(threads) && (threads->trace->details & DETAIL_IRQ);
	return kind == TIME_UNKNOWN || (threads->trace->details & DETAIL_SWITCH);
}

int ms_decimals(u64 ns)
{
	return ns >= NSEC_PER_MSEC / 2 ? 1 : ns >= NSEC_PER_MSEC / 20 ? 2 : 3;
}

int ms_width(u64 ns, int decimals)
{
	return snprintf(NULL, 0, "%.*f", decimals, to_ms(ns));
}

void time_columns_fit(struct time_columns *columns, const u64 time[NR_TIMES])
{
	for (int kind = 0; kind < NR_TIMES; kind++)
		if (time[kind] > columns->widest[kind])
			columns->widest[kind] = time[kind];
}

void time_columns_print(FILE *out, const struct time_columns *columns, const u64 *time)
{
	for (int kind = 0; kind < NR_TIMES; kind++) {
		int width = ms_width(columns->widest[kind], columns->decimals);

		if (kind == TIME_UNKNOWN && !columns->widest[kind])
			continue;
		if (width < (int)strlen(time_names[kind]))
			width = strlen(time_names[kind]);

		if (time && is_told_apart(columns->threads, kind))
			fprintf(out, "%*.*f  ", width, columns->decimals, to_ms(time[kind]));
		else
			fprintf(out, "%*s  ", width, time ? "-" : time_names[kind]);
	}
}

void print_padded(FILE *out, struct text text, size_t width)
{
	size_t used = put_plain(out, text);

	fprintf(out, "%*s  ", used < width ? (int)(width - used) : 0, "");
}
