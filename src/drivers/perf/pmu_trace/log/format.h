/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The layout of a batch, which Documentation/trace/pmu-trace-log.rst explains.
 * Saved traces hold it, so any change needs a new version.
 */
#ifndef _PMU_LOG_FORMAT_H
#define _PMU_LOG_FORMAT_H

#include <linux/bits.h>
#include <linux/types.h>

#define LOG_VERSION		1

#define LOG_FULL		0
#define LOG_AGED		1
#define LOG_FLUSH		2
#define LOG_OFFLINE		3

#define SOURCE_SWITCH		BIT(0)
#define SOURCE_WAKEUP		BIT(1)
#define SOURCE_IRQ		BIT(2)
#define SOURCE_MARKER		BIT(3)
#define SOURCE_SYSCALL		BIT(4)

enum log_type {
	LOG_COLUMNS,
	LOG_TASK,
	LOG_NAME,
	LOG_SWITCH,
	LOG_CHECKPOINT,
	LOG_LONG,
	LOG_WAKEUP,
	LOG_IRQ_ENTRY,
	LOG_IRQ_EXIT,
	LOG_MARKER,
	LOG_SYS_ENTER,
	LOG_SYS_EXIT,
};

/* The kinds of each type. */
enum { NAME_OF_CGROUP, NAME_OF_HANDLER };
enum { LEFT_ASLEEP = 1, LEFT_DEAD = 5, LEFT_ZOMBIE, LEFT_PREEMPTED = 15 };
enum { WOKEN_BY_TASK, WOKEN_BY_SOFTIRQ, WOKEN_BY_IRQ, WOKEN_AS_NEW };
enum { IRQ_HARD, IRQ_SOFT };
enum { MARKER_OURS, MARKER_FTRACE };

#define CALL_UNKNOWN		0x3ffe
#define CALL_NONE		0x3fff
#define CALL_IOWAIT		BIT(14)
#define CALL_ARM32		BIT(15)
#define CALL_SHIFT		8

#define LOG_MAX_TEXT		255

static __always_inline u32 log_head(enum log_type type, u32 kind, u32 argument)
{
	return type | kind << 4 | argument << 8;
}

static __always_inline u32 log_argument(u32 head)
{
	return head >> 8;
}

/* A call has the top 16 bits of a head. */
static __always_inline u32 log_call(u32 call)
{
	return log_head(0, 0, call << CALL_SHIFT);
}

/* The counts are as many as the batch's columns need. */
struct log_span {
	u32 head;
	u32 ns;
	u32 cycles;
	u32 count[6];
};

struct log_task {
	u32 head;
	pid_t pid;
	pid_t tgid;
	u32 cgroup[2];
	char comm[16];
};

/* A head whose argument is the task's number. */
static __always_inline u32 log_task_head(enum log_type type, u32 kind, const struct log_task *task)
{
	return log_head(type, kind, log_argument(task->head));
}

static __always_inline u64 log_task_cgroup(const struct log_task *task)
{
	return task->cgroup[0] | (u64)task->cgroup[1] << 32;
}

#endif /* _PMU_LOG_FORMAT_H */
