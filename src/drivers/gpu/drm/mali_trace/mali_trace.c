// SPDX-License-Identifier: GPL-2.0
/*
 * The trace events that lima and panfrost share.
 *
 * The drivers say what happens to a job, a core or a buffer, and this file
 * turns that into records. It is built in, so the events outlive a driver that
 * is a module, and it needs nothing from DRM, which may be one too.
 *
 * The tracepoints are not exported: Arm's own drivers, which many vendor trees
 * carry, have tracepoints of the same names.
 */
#include <linux/device.h>
#include <linux/dma-fence.h>
#include <linux/export.h>
#include <linux/jiffies.h>
#include <linux/rcupdate.h>
#include <linux/spinlock.h>
#include <linux/string.h>
#include <linux/units.h>

#include <drm/mali_trace.h>

#define CREATE_TRACE_POINTS
#include "mali_linux_trace.h"

#define TIMELINE_ID(type, channel, reason) ((type) << 24 | (channel) << 16 | (reason))

enum timeline_type { TYPE_SINGLE, TYPE_START, TYPE_STOP, TYPE_SUSPEND, TYPE_RESUME };

#define CHANNEL_SOFTWARE	0
#define CHANNEL_GPU		21
#define REASON_FREQUENCY	1

#define RESTATE_INTERVAL	(HZ / 10)

static const int level_ids[MALI_TRACE_NR_LEVELS] = {
	[MALI_TRACE_MHZ]	= 75,
	[MALI_TRACE_PAGES]	= 79,
	[MALI_TRACE_JOBS]	= 99,
	[MALI_TRACE_MMU_FAULTS]	= 100,
	[MALI_TRACE_RESETS]	= 101,
};

static const struct mali_trace_job no_job;

/*
 * Keeps records in the order of the changes that they tell of: a level's last
 * record has its latest value, and of an interrupt and a timeout that both end
 * a run, one writes the stop and the other waits until the job may be freed.
 * It is taken only for a record, and nests inside the drivers' locks.
 */
static DEFINE_SPINLOCK(record_lock);

static void write_level(struct mali_trace_device *gpu, enum mali_trace_level level)
{
	unsigned long flags;

	if (!trace_mali_sw_counter_enabled())
		return;

	spin_lock_irqsave(&record_lock, flags);
	trace_mali_sw_counter(level_ids[level], gpu, atomic_long_read(&gpu->levels[level]));
	spin_unlock_irqrestore(&record_lock, flags);
}

static void add_to_level(struct mali_trace_device *gpu, enum mali_trace_level level, long n)
{
	atomic_long_add(n, &gpu->levels[level]);
	write_level(gpu, level);
}

/* A reader that came late, or whose buffer wrapped, has missed the last change. */
static void restate_levels(struct mali_trace_device *gpu)
{
	unsigned long now = jiffies;
	enum mali_trace_level level;

	if (!trace_mali_sw_counter_enabled() || now - READ_ONCE(gpu->restated) < RESTATE_INTERVAL)
		return;

	WRITE_ONCE(gpu->restated, now);
	for (level = 0; level < MALI_TRACE_NR_LEVELS; level++) {
		if (level != MALI_TRACE_JOBS)
			write_level(gpu, level);
	}
}

void mali_trace_device_init(struct mali_trace_device *gpu, const struct device *dev)
{
	strscpy_pad(gpu->name, dev_name(dev), sizeof(gpu->name));
	gpu->restated = jiffies - RESTATE_INTERVAL;
}
EXPORT_SYMBOL_GPL(mali_trace_device_init);

/* devfreq sets the clock at every poll, so most calls change nothing. */
void mali_trace_frequency(struct mali_trace_device *gpu, unsigned long hz)
{
	long mhz = DIV_ROUND_CLOSEST(hz, HZ_PER_MHZ);

	if (atomic_long_xchg(&gpu->levels[MALI_TRACE_MHZ], mhz) == mhz)
		return;

	trace_mali_timeline_event(TIMELINE_ID(TYPE_SINGLE, CHANNEL_GPU, REASON_FREQUENCY),
				  gpu, &no_job, false);
	write_level(gpu, MALI_TRACE_MHZ);
}
EXPORT_SYMBOL_GPL(mali_trace_frequency);

void mali_trace_mmu_fault(struct mali_trace_device *gpu)
{
	add_to_level(gpu, MALI_TRACE_MMU_FAULTS, 1);
}
EXPORT_SYMBOL_GPL(mali_trace_mmu_fault);

void mali_trace_reset(struct mali_trace_device *gpu)
{
	add_to_level(gpu, MALI_TRACE_RESETS, 1);
}
EXPORT_SYMBOL_GPL(mali_trace_reset);

/**
 * mali_trace_buffer_backed() - say how much memory a buffer now has
 * @buffer: the buffer; its driver makes one call for it at a time
 * @gpu: the GPU that allocated it
 * @bytes: all of its memory, not the change
 */
void mali_trace_buffer_backed(struct mali_trace_buffer *buffer,
			      struct mali_trace_device *gpu, size_t bytes)
{
	long change = (long)(bytes >> PAGE_SHIFT) - buffer->pages;

	buffer->gpu = gpu;
	buffer->pages += change;
	if (change)
		add_to_level(gpu, MALI_TRACE_PAGES, change);
}
EXPORT_SYMBOL_GPL(mali_trace_buffer_backed);

void mali_trace_buffer_released(struct mali_trace_buffer *buffer)
{
	mali_trace_buffer_backed(buffer, buffer->gpu, 0);
}
EXPORT_SYMBOL_GPL(mali_trace_buffer_released);

/* A newline in a name would let any process forge a line of the trace. */
static void copy_process_name(char name[TASK_COMM_LEN])
{
	char *c;

	rcu_read_lock();
	strscpy_pad(name, READ_ONCE(current->group_leader)->comm, TASK_COMM_LEN);
	rcu_read_unlock();

	for (c = name; *c; c++) {
		if ((u8)*c < ' ' || *c == 0x7f)
			*c = '?';
	}
}

/**
 * mali_trace_enqueue() - say that the current task submits a job
 * @job: the job, before the scheduler can run it
 * @gpu: the GPU that it is for
 * @queue: one of MALI_TRACE_QUEUE_*
 * @fence: the job's finished fence
 *
 * The submitter is noted even with the events off, since they may be on by the
 * time the job runs.
 */
void mali_trace_enqueue(struct mali_trace_job *job, struct mali_trace_device *gpu,
			unsigned int queue, const struct dma_fence *fence)
{
	job->gpu = gpu;
	job->context = fence->context;
	job->seqno = fence->seqno;
	job->pid = current->pid;
	job->tgid = current->tgid;
	copy_process_name(job->comm);

	trace_mali_timeline_event(TIMELINE_ID(TYPE_SINGLE, CHANNEL_SOFTWARE, queue),
				  gpu, job, false);
	add_to_level(gpu, MALI_TRACE_JOBS, 1);
	restate_levels(gpu);
}
EXPORT_SYMBOL_GPL(mali_trace_enqueue);

void mali_trace_retire(struct mali_trace_job *job)
{
	add_to_level(job->gpu, MALI_TRACE_JOBS, -1);
}
EXPORT_SYMBOL_GPL(mali_trace_retire);

static void write_run(struct mali_trace_core *core, enum timeline_type type, bool failed)
{
	unsigned long flags;

	if (!READ_ONCE(core->job))
		return;

	spin_lock_irqsave(&record_lock, flags);
	if (core->job)
		trace_mali_timeline_event(TIMELINE_ID(type, core->channel, core->broadcast),
					  core->job->gpu, core->job, failed);
	if (type == TYPE_STOP)
		WRITE_ONCE(core->job, NULL);
	spin_unlock_irqrestore(&record_lock, flags);
}

/**
 * mali_trace_start() - say that a core begins a job
 * @core: the core, before it can raise an interrupt for this job
 * @job: the job, which must last until mali_trace_stop()
 * @channel: one of MALI_TRACE_CHANNEL_*
 * @broadcast: one write starts several cores
 */
void mali_trace_start(struct mali_trace_core *core, const struct mali_trace_job *job,
		      unsigned int channel, bool broadcast)
{
	if (!trace_mali_timeline_event_enabled())
		return;

	core->channel = channel;
	core->broadcast = broadcast;
	WRITE_ONCE(core->job, job);
	write_run(core, TYPE_START, false);
}
EXPORT_SYMBOL_GPL(mali_trace_start);

void mali_trace_suspend(struct mali_trace_core *core)
{
	write_run(core, TYPE_SUSPEND, false);
}
EXPORT_SYMBOL_GPL(mali_trace_suspend);

void mali_trace_resume(struct mali_trace_core *core)
{
	write_run(core, TYPE_RESUME, false);
}
EXPORT_SYMBOL_GPL(mali_trace_resume);

/**
 * mali_trace_stop() - say that a core is done with its job, if it has one
 * @core: the core
 * @failed: the run was cut short
 *
 * Only the first call after a start writes a record, so every path that can
 * end a run may call this.
 */
void mali_trace_stop(struct mali_trace_core *core, bool failed)
{
	write_run(core, TYPE_STOP, failed);
}
EXPORT_SYMBOL_GPL(mali_trace_stop);

/* A driver asks this before it sets up a hardware counter. */
bool mali_trace_counts_wanted(void)
{
	return trace_mali_hw_counter_enabled();
}
EXPORT_SYMBOL_GPL(mali_trace_counts_wanted);

void mali_trace_count(const struct mali_trace_job *job, int id, u32 source, u64 count)
{
	trace_mali_hw_counter(id, job->gpu, job, source, count);
}
EXPORT_SYMBOL_GPL(mali_trace_count);
