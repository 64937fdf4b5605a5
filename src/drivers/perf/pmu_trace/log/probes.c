// SPDX-License-Identifier: GPL-2.0
/*
 * The log's five sources: where each hooks into the kernel, and what it logs.
 */

#include <linux/compat.h>
#include <linux/sched/signal.h>
#include <linux/smp.h>
#include <asm/syscall.h>
#include <trace/events/sched.h>
#ifdef CONFIG_CGROUPS
#include <trace/events/cgroup.h>
#endif

#include "probes.h"
#include "writer.h"

/* A CPU may stay idle for ever, and no timer wakes it. So it keeps no more than this. */
#define MAX_IDLE_AGE_NS	(5 * NSEC_PER_MSEC)

static __always_inline u32 encode_call(long number)
{
	u32 call = number < 0 ? CALL_NONE : min_t(long, number, CALL_UNKNOWN);

	return IS_ENABLED(CONFIG_ARM) || is_compat_task() ? call | CALL_ARM32 : call;
}

/* 32-bit Arm does not note that a task has left a system call. */
static __always_inline u32 current_call(void)
{
	if (current->flags & PF_KTHREAD)
		return CALL_NONE;
	if (IS_ENABLED(CONFIG_ARM))
		return encode_call(CALL_UNKNOWN);

	return encode_call(syscall_get_nr(current, task_pt_regs(current)));
}

static __always_inline void log_switch(struct task_struct *next, u32 state)
{
	struct pmu_log *log = log_for(SOURCE_SWITCH);
	u32 call, number;

	if (unlikely(!log))
		return;

	log_read(log);
	log_check_name(log);
	log->running = log_task(log, next);
	number = log_argument(log->running->head);
	call = current_call() | (current->in_iowait ? CALL_IOWAIT : 0);
	log_put_span(log, log_head(LOG_SWITCH, state, call << CALL_SHIFT | number));
	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		log->softirq = -1;

	/* A recorder may stop, with no flush, as soon as its command has ended. */
	if (unlikely(state == LEFT_DEAD || state == LEFT_ZOMBIE) ||
	    (!next->pid && log->header.end - log->header.start >= MAX_IDLE_AGE_NS))
		pmu_log_write(log, LOG_AGED, next);
	else
		log_finish(log, next);
}

static void probe_sched_switch(void *unused, bool preempt, struct task_struct *prev,
			       struct task_struct *next, unsigned int prev_state)
{
	log_switch(next, preempt ? LEFT_PREEMPTED : __task_state_index(prev_state, prev->exit_state));
}

#ifdef CONFIG_CGROUPS
static void follow_cgroup(void *unused)
{
	struct pmu_log *log = log_for(SOURCE_SWITCH);

	if (!log || has_same_cgroup(log->running, current))
		return;

	pmu_log_checkpoint(log);
	pmu_log_new_task(log, current);
	log_finish(log, current);
}

static DEFINE_PER_CPU(call_single_data_t, cgroup_calls) = { .func = follow_cgroup };

/* A task that is not on a CPU is described afresh when it next gets one. */
static void tell_cpu_of(struct task_struct *task)
{
	unsigned int cpu = task_cpu(task);

	if (READ_ONCE(task->on_rq))
		smp_call_function_single_async(cpu, per_cpu_ptr(&cgroup_calls, cpu));
}

static void probe_cgroup_attach_task(void *unused, struct cgroup *cgroup, const char *path,
				     struct task_struct *task, bool threadgroup)
{
	struct task_struct *thread;

	rcu_read_lock();
	for_each_thread(task, thread) {
		if ((threadgroup || thread == task) && task_dfl_cgroup(thread) == cgroup)
			tell_cpu_of(thread);
	}
	rcu_read_unlock();
}
#endif

/* Few of these tracepoints are exported, so they go by name. The cast checks the probe's type. */
#define PROBE(source, name) \
	{ source, #name, (typeof(check_trace_callback_type_##name(probe_##name)) *)probe_##name }

static struct probe {
	u32 source;
	const char *name;
	void *function;
	struct tracepoint *tracepoint;
} probes[] = {
	PROBE(SOURCE_SWITCH, sched_switch),
#ifdef CONFIG_CGROUPS
	PROBE(SOURCE_SWITCH, cgroup_attach_task),
#endif
};

static void match_tracepoint(struct tracepoint *tracepoint, void *data)
{
	struct probe *probe = data;

	if (!strcmp(tracepoint->name, probe->name))
		probe->tracepoint = tracepoint;
}

static int attach_probe(struct probe *probe)
{
	if (!probe->tracepoint)
		for_each_kernel_tracepoint(match_tracepoint, probe);
	if (!probe->tracepoint)
		return -ENOENT;

	return tracepoint_probe_register(probe->tracepoint, probe->function, NULL);
}

static void detach_probes(u32 sources, unsigned int nr)
{
	while (nr--) {
		if (sources & probes[nr].source)
			tracepoint_probe_unregister(probes[nr].tracepoint, probes[nr].function, NULL);
	}
}

int pmu_log_attach(u32 sources)
{
	unsigned int i;
	int err;

	for (i = 0; i < ARRAY_SIZE(probes); i++) {
		err = sources & probes[i].source ? attach_probe(&probes[i]) : 0;
		if (err) {
			detach_probes(sources, i);
			return err;
		}
	}

	return 0;
}

void pmu_log_detach(u32 sources)
{
	detach_probes(sources, ARRAY_SIZE(probes));
}
