/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The events of system "mali". Their names, their first fields and the start
 * of their text follow early releases of Arm's drivers, not Utgard r6p2. All
 * of it is user interface: see Documentation/trace/mali.rst.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM mali

#if !defined(_MALI_LINUX_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define _MALI_LINUX_TRACE_H

#include <linux/tracepoint.h>

#include <drm/mali_trace.h>

#define show_mali_type(id)						\
	__print_symbolic(((id) >> 24) & 0xf,				\
		{ 0, "single" }, { 1, "start" }, { 2, "stop" },		\
		{ 3, "suspend" }, { 4, "resume" })

#define show_mali_channel(id)						\
	__print_symbolic(((id) >> 16) & 0xff,				\
		{ 0, "software" }, { 1, "gp" },				\
		{ 5, "pp0" }, { 6, "pp1" }, { 7, "pp2" }, { 8, "pp3" },	\
		{ 9, "pp4" }, { 10, "pp5" }, { 11, "pp6" }, { 12, "pp7" }, \
		{ 21, "gpu" }, { 32, "js0" }, { 33, "js1" }, { 34, "js2" })

/* What a reason means depends on the type. */
#define show_mali_reason(id)						\
	__print_symbolic((id) & 0xf00ffff,				\
		{ 1, "frequency" },					\
		{ 5, "gp_enqueue" }, { 6, "pp_enqueue" },		\
		{ 256, "js0_enqueue" }, { 257, "js1_enqueue" },		\
		{ 258, "js2_enqueue" },					\
		{ 0x1000000, "core" }, { 0x1000001, "broadcast" },	\
		{ 0x2000000, "core" }, { 0x2000001, "broadcast" },	\
		{ 0x3000000, "core" }, { 0x4000000, "core" })

#define show_mali_unit(id)						\
	__print_symbolic(id,						\
		{ 9, "l2_0" }, { 10, "l2_0" }, { 11, "l2_1" }, { 12, "l2_1" }, \
		{ 13, "l2_2" }, { 14, "l2_2" }, { 15, "gp" }, { 16, "gp" }, \
		{ 17, "pp0" }, { 18, "pp0" }, { 19, "pp1" }, { 20, "pp1" }, \
		{ 21, "pp2" }, { 22, "pp2" }, { 23, "pp3" }, { 24, "pp3" }, \
		{ 25, "pp4" }, { 26, "pp4" }, { 27, "pp5" }, { 28, "pp5" }, \
		{ 29, "pp6" }, { 30, "pp6" }, { 31, "pp7" }, { 32, "pp7" }, \
		{ 128, "js0" }, { 129, "js1" }, { 130, "js2" })

#define show_mali_sw_counter(id)					\
	__print_symbolic(id,						\
		{ 75, "frequency" }, { 79, "pages" }, { 99, "jobs" },	\
		{ 100, "mmu_faults" }, { 101, "resets" })

TRACE_EVENT(mali_timeline_event,

	TP_PROTO(int event_id, const struct mali_trace_device *gpu,
		 const struct mali_trace_job *job, bool failed),

	TP_ARGS(event_id, gpu, job, failed),

	TP_STRUCT__entry(
		__field(int, event_id)
		__field(u32, failed)
		__field(u64, context)
		__field(u64, seqno)
		__field(pid_t, pid)
		__field(pid_t, tgid)
		__array(char, comm, TASK_COMM_LEN)
		__array(char, dev, MALI_TRACE_NAME_LEN)
		__field(u32, mhz)
	),

	TP_fast_assign(
		__entry->event_id = event_id;
		__entry->failed = failed;
		__entry->context = job->context;
		__entry->seqno = job->seqno;
		__entry->pid = job->pid;
		__entry->tgid = job->tgid;
		memcpy(__entry->comm, job->comm, TASK_COMM_LEN);
		memcpy(__entry->dev, gpu->name, MALI_TRACE_NAME_LEN);
		__entry->mhz = atomic_long_read(&gpu->levels[MALI_TRACE_MHZ]);
	),

	TP_printk("event=%d dev=%s type=%s channel=%s reason=%s failed=%u mhz=%u fence=%llu:%llu pid=%d tgid=%d comm=%s",
		  __entry->event_id, __entry->dev,
		  show_mali_type(__entry->event_id),
		  show_mali_channel(__entry->event_id),
		  show_mali_reason(__entry->event_id),
		  __entry->failed, __entry->mhz,
		  __entry->context, __entry->seqno,
		  __entry->pid, __entry->tgid, __entry->comm)
);

TRACE_EVENT(mali_hw_counter,

	TP_PROTO(int event_id, const struct mali_trace_device *gpu,
		 const struct mali_trace_job *job, u32 source, u64 count),

	TP_ARGS(event_id, gpu, job, source, count),

	TP_STRUCT__entry(
		__field(int, event_id)
		__field(int, value)
		__field(u64, count)
		__field(u64, context)
		__field(u64, seqno)
		__field(pid_t, pid)
		__field(pid_t, tgid)
		__array(char, comm, TASK_COMM_LEN)
		__array(char, dev, MALI_TRACE_NAME_LEN)
		__field(u32, source)
	),

	TP_fast_assign(
		__entry->event_id = event_id;
		__entry->value = lower_32_bits(count);
		__entry->count = count;
		__entry->context = job->context;
		__entry->seqno = job->seqno;
		__entry->pid = job->pid;
		__entry->tgid = job->tgid;
		memcpy(__entry->comm, job->comm, TASK_COMM_LEN);
		memcpy(__entry->dev, gpu->name, MALI_TRACE_NAME_LEN);
		__entry->source = source;
	),

	TP_printk("event %d = %d dev=%s unit=%s source=0x%x count=%llu fence=%llu:%llu pid=%d tgid=%d comm=%s",
		  __entry->event_id, __entry->value, __entry->dev,
		  show_mali_unit(__entry->event_id),
		  __entry->source, __entry->count,
		  __entry->context, __entry->seqno,
		  __entry->pid, __entry->tgid, __entry->comm)
);

TRACE_EVENT(mali_sw_counter,

	TP_PROTO(int event_id, const struct mali_trace_device *gpu, long long value),

	TP_ARGS(event_id, gpu, value),

	TP_STRUCT__entry(
		__field(int, event_id)
		__field(long long, value)
		__array(char, dev, MALI_TRACE_NAME_LEN)
	),

	TP_fast_assign(
		__entry->event_id = event_id;
		__entry->value = value;
		memcpy(__entry->dev, gpu->name, MALI_TRACE_NAME_LEN);
	),

	TP_printk("event %d = %lld dev=%s counter=%s",
		  __entry->event_id, __entry->value, __entry->dev,
		  show_mali_sw_counter(__entry->event_id))
);

#endif /* _MALI_LINUX_TRACE_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE mali_linux_trace
#include <trace/define_trace.h>
