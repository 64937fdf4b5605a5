/* SPDX-License-Identifier: GPL-2.0 */
/* The full way through a batch: entry by entry, to every hook of the listeners. */
#ifndef CTRTRACE_READ_LOG_REPLAY_H
#define CTRTRACE_READ_LOG_REPLAY_H

#include "read/log/context.h"

/**
 * struct replay - how far one CPU has got; the user sets the first three
 * @context: the CPU
 * @item: its next description or entry
 * @end: where the batch ends
 * @in_slice: there has been a span since the last slice ended
 * @own: the task's own spans since then, if the trace needs slices
 * @irqs: those of interrupts
 */
struct replay {
	struct context *context;
	const u32 *item;
	const u32 *end;
	bool in_slice;
	struct counts own;
	struct counts irqs;
};

/* Tells the listeners what is running, where they cannot know it from the last entry. */
void replay_resume(struct replay *replay);
/* Hands on the part of a slice that came before a gap. */
void replay_suspend(struct replay *replay);
/*
 * Hands on the entries up to @limit by the log's clock, and @until by the trace's. Then
 * gives the time of the next by the log's clock, or returns false at the batch's end.
 */
bool replay_until(struct replay *replay, u64 limit, u64 until, u64 *due);

#endif
