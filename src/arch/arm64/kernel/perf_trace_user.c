// SPDX-License-Identifier: GPL-2.0
/*
 * Performance counters as trace events: markers from user space.
 *
 * A checkpoint comes just before each marker. A thread's slices between two of
 * its markers therefore add up to that region's own counts, wherever it ran
 * and whatever ran in between.
 */

#include <linux/init.h>
#include <linux/kernel.h>
#include <linux/uaccess.h>

#include "perf_trace.h"

/* As in perf_trace_counters.c. */
#define trace_event_reg ptc_event_reg
#define CREATE_TRACE_POINTS
#include "perf_trace_user.h"
#undef trace_event_reg

#define MAX_TEXT		255
#define UTF8_MAX_CONTINUATION	3

static bool is_utf8_continuation(u8 byte)
{
	return (byte & 0xc0) == 0x80;
}

/* Returns how much to keep of @text, which is longer than MAX_TEXT. */
static size_t cut_between_characters(const u8 *text)
{
	size_t len;

	for (len = MAX_TEXT; len >= MAX_TEXT - UTF8_MAX_CONTINUATION; len--) {
		if (!is_utf8_continuation(text[len]))
			return len;
	}

	return MAX_TEXT;
}

/* Terminals obey U+0080 to U+009F as they do the ASCII controls. */
static bool is_utf8_control(const u8 *c, const u8 *end)
{
	return c[0] == 0xc2 && c + 1 < end && (c[1] & 0xe0) == 0x80;
}

/* A byte sets its top bit in one of these if it is under 0x20 or over 0x7e. */
static bool is_plain_word(const u8 *text)
{
	unsigned long word = *(const unsigned long *)text;

	return !(((word - REPEAT_BYTE(0x20)) | (word + REPEAT_BYTE(0x01))) & REPEAT_BYTE(0x80));
}

/* A newline would let the text pass for a record of its own. */
static void blank_controls(u8 *text, size_t len)
{
	const u8 *c, *end = text + len;

	while (text + sizeof(long) <= end && is_plain_word(text))
		text += sizeof(long);

	for (c = text; c < end; c++) {
		if (is_utf8_control(c, end)) {
			*text++ = ' ';
			c++;
		} else {
			*text++ = *c < ' ' || *c == 0x7f ? ' ' : *c;
		}
	}
	*text = '\0';
}

static void record_marker(const char *text)
{
	unsigned long flags;

	/* Nothing may come between the checkpoint and its marker. */
	local_irq_save(flags);
	ptc_checkpoint();
	trace_perf_trace_user(this_cpu_ptr(&ptc_cpus), text);
	local_irq_restore(flags);
}

static ssize_t marker_write(struct file *file, const char __user *buf, size_t count, loff_t *pos)
{
	u8 text[MAX_TEXT + 1] __aligned(sizeof(long));
	size_t len = min(count, sizeof(text));

	if (!count || !trace_perf_trace_user_enabled())
		return count;
	if (copy_from_user(text, buf, len))
		return -EFAULT;

	if (len == count && text[len - 1] == '\n')
		len--;
	if (len > MAX_TEXT)
		len = cut_between_characters(text);
	blank_controls(text, len);
	record_marker(text);

	return count;
}

const struct file_operations ptc_marker_fops = {
	.open	= ptc_open_stream,
	.write	= marker_write,
};

static int __init ptc_marker_init(void)
{
	ptc_create_file("marker", 0220, &ptc_marker_fops);
	return 0;
}
late_initcall(ptc_marker_init);
