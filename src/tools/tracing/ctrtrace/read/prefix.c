// SPDX-License-Identifier: GPL-2.0

#include "base/scan.h"
#include "read/events/event.h"
#include "read/events/parse.h"
#include "read/prefix.h"

#define MAX_TASK_WIDTH	256
#define TICKS_WIDTH	12

static inline __inlined bool take_time(const char **p, struct prefix *prefix)
{
	const char *start = *p, *fraction;
	u64 whole, part;

	skip_spaces(p);
	if (!take_u64(p, &whole))
		return false;

	prefix->in_ticks = !take(p, ".");
	if (prefix->in_ticks) {
		prefix->time = whole;
		return *p - start >= TICKS_WIDTH && take(p, ": ");
	}

	fraction = *p;
	if (!take_u64(p, &part) || (*p - fraction != 6 && *p - fraction != 9))
		return false;
	prefix->time = whole * NSEC_PER_SEC + (*p - fraction == 6 ? part * 1000 : part);
	return take(p, ": ");
}

static bool parse_cpu_and_time(const char *bracket, struct prefix *prefix)
{
	const char *p = bracket + 1, *flags;

	if (!take_int(&p, &prefix->cpu) || p - bracket < 4 || !take(&p, "] "))
		return false;

	flags = p;
	if (!take_time(&p, prefix)) {
		for (p = flags; *p == ' ';)
			p++;
		while (*p && *p != ' ' && *p != '[')
			p++;
		if (!take_time(&p, prefix))
			return false;
	}
	prefix->event = p;
	return prefix->cpu < MAX_CPUS;
}

static bool drop_last(struct text *text, char c)
{
	if (!text->len || text->s[text->len - 1] != c)
		return false;
	text->len--;
	return true;
}

static void drop_all(struct text *text, char c)
{
	size_t len = text->len;

	while (len && text->s[len - 1] == c)
		len--;
	text->len = len;
}

static bool drop_number(struct text *text, int *number)
{
	const char *digits = text->s + text->len;

	while (digits > text->s && is_digit(digits[-1]))
		digits--;
	text->len = digits - text->s;
	return take_int(&digits, number);
}

static bool drop_ftrace_ids(struct text *task, struct prefix *prefix)
{
	if (drop_last(task, ')')) {
		drop_number(task, &prefix->tgid);
		drop_all(task, '-');
		drop_all(task, ' ');
		if (!drop_last(task, '('))
			return false;
		drop_all(task, ' ');
	}
	return drop_number(task, &prefix->pid) && drop_last(task, '-');
}

/* A task that is all but gone has the ids -1. */
static bool drop_perf_id(struct text *task, int *id)
{
	if (!drop_number(task, id))
		return false;
	if (drop_last(task, '-'))
		*id = -1;
	return true;
}

static bool drop_perf_ids(struct text *task, struct prefix *prefix)
{
	if (!drop_perf_id(task, &prefix->pid))
		return false;
	if (drop_last(task, '/') && !drop_perf_id(task, &prefix->tgid))
		return false;
	drop_all(task, ' ');
	return true;
}

static bool take_system(const char **event)
{
	/* A shortcut for the bulk of a trace, which is the scheduler's events. */
	if (**event == 's')
		return false;
	skip_spaces(event);
	return take_event_system(event);
}

static void split_buffer_name(struct text task, struct prefix *prefix)
{
	struct text buffer = { task.s, task.len > COMM_WIDTH ? task.len - COMM_WIDTH : 0 };
	size_t width = buffer.len;

	prefix->comm = task;
	prefix->buffer = (struct text){ task.s, 0 };
	if (!drop_last(&buffer, ' '))
		return;

	drop_all(&buffer, ' ');
	if (drop_last(&buffer, ':')) {
		while (text_begins(buffer, " "))
			buffer = text_after(buffer, 1);
		prefix->buffer = buffer;
		prefix->comm = text_after(task, width);
	}
}

/* perf calls a task whose name it does not know ":PID". */
static bool is_perf_stand_in(struct text comm)
{
	int pid;

	if (!drop_perf_id(&comm, &pid) || !drop_last(&comm, ':'))
		return false;
	drop_all(&comm, ' ');
	return !comm.len;
}

/* A slice names its own pid, so it is of use even where this fails. */
static void parse_task(struct text task, struct prefix *prefix)
{
	bool perf = take_system(&prefix->event);
	bool found;

	prefix->tgid = 0;
	drop_all(&task, ' ');
	found = perf ? drop_perf_ids(&task, prefix) : drop_ftrace_ids(&task, prefix);
	if (!found)
		prefix->pid = -1;

	split_buffer_name(task, prefix);
	if (!found || (perf && is_perf_stand_in(prefix->comm)))
		prefix->comm = (struct text){};
}

bool parse_prefix(struct text line, struct prefix *prefix)
{
	const char *end = line.s + (line.len < MAX_TASK_WIDTH ? line.len : MAX_TASK_WIDTH);

	for (const char *p = line.s; (p = memchr(p, '[', end - p)); p++) {
		if (parse_cpu_and_time(p, prefix) && prefix->event - line.s > COMM_WIDTH + 1) {
			parse_task((struct text){ line.s, p - line.s }, prefix);
			return true;
		}
	}
	return false;
}
