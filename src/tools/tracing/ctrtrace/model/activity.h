/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a CPU did, in more detail than slices give: its switches, wake-ups, interrupts
 * and system calls, and the counts between them. The kernel's log has all of it. The
 * scheduler's ordinary events have a part, and no counts.
 */
#ifndef CTRTRACE_MODEL_ACTIVITY_H
#define CTRTRACE_MODEL_ACTIVITY_H

#include "base/util.h"

/* What a trace can tell of, in the order of the kernel's log_sources. */
enum detail {
	DETAIL_SWITCH	= BIT(0),
	DETAIL_WAKEUP	= BIT(1),
	DETAIL_IRQ	= BIT(2),
	DETAIL_MARKER	= BIT(3),
	DETAIL_SYSCALL	= BIT(4),
};

/* A system call is a number, with CALL_ARM32 if that is one of 32-bit Arm's. */
#define CALL_UNKNOWN	0x3ffe
#define CALL_NONE	0x3fff
#define CALL_ARM32	0x8000

/* The first nine are "RSDTtXZPI" of /proc/PID/stat. */
enum task_state {
	STATE_RUNNABLE,
	STATE_SLEEPING,
	STATE_UNINTERRUPTIBLE,
	STATE_STOPPED,
	STATE_TRACED,
	STATE_DEAD,
	STATE_ZOMBIE,
	STATE_PARKED,
	STATE_IDLE,
	STATE_PREEMPTED = 15,
};

enum wakeup_kind { WAKEUP_BY_TASK, WAKEUP_BY_SOFTIRQ, WAKEUP_BY_IRQ, WAKEUP_OF_NEW_TASK };

#endif
