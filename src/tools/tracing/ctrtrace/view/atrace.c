// SPDX-License-Identifier: GPL-2.0

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "view/atrace.h"

static bool to_number(struct text text, long long *number)
{
	char digits[24] = "", *end;

	if (!text.len || text.len >= sizeof(digits))
		return false;
	errno = 0;
	*number = strtoll(memcpy(digits, text.s, text.len), &end, 10);
	return !*end && !errno;
}

/* Takes "|NUMBER" from the end of a name, which may itself hold a '|'. */
static bool drop_number(struct text *name, long long *number)
{
	const char *bar = memrchr(name->s, '|', name->len);

	if (!bar || !to_number(text_after(*name, bar + 1 - name->s), number))
		return false;
	name->len = bar - name->s;
	return true;
}

static void draw_counter(struct sink *sink, const struct span *span, long long value)
{
	char *name = text_dup(span->name);

	sink->counter(sink, span->track, span->begin,
		      (struct arg){ name, ARG_SIGNED, .number = value });
	release(name);
}

/* I|PID|NAME, C|PID|NAME|VALUE, and S|PID|NAME|COOKIE with an F like it. */
bool atrace_draw(struct sink *sink, const struct span *marker)
{
	struct span span = *marker;
	struct text kind = text_split(&span.name, '|');
	long long pid, number;

	if (kind.len != 1 || !to_number(text_split(&span.name, '|'), &pid) ||
	    pid <= 0 || pid > INT_MAX)
		return false;
	if (*kind.s == 'I') {
		sink->instant(sink, &span);
		return true;
	}
	if (!memchr("CSF", *kind.s, 3) || !drop_number(&span.name, &number))
		return false;

	/* These belong to the process, whichever of its threads wrote them. */
	span.track.group = pid;
	span.category = "async";
	if (*kind.s == 'C')
		draw_counter(sink, &span, number);
	else
		sink->async(sink, &span, number, *kind.s == 'S');
	return true;
}
