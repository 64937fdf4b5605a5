// SPDX-License-Identifier: GPL-2.0
/*
 * Describing columns, tasks, cgroups and interrupt handlers in a batch.
 */

#include <linux/string.h>

#include "batch.h"

static_assert(BATCH_WORDS / RENAME_WORDS < TASK_SLOTS);
static_assert(sizeof_field(struct log_task, comm) <= TASK_COMM_LEN);

void pmu_log_empty_batch(struct log_batch *batch)
{
	batch->next = batch->words;
	batch->nr_tasks = 0;
	memset(&batch->described, 0, sizeof(batch->described));
}

/* Comes first in a batch, so no task's description has the index 0. */
void pmu_log_describe_columns(struct log_batch *batch, u32 counted)
{
	const struct pmu_trace_layout *layout = pmu_trace_layout();
	size_t len = strlen(layout->names);

	batch->width = 1 + fls((counted | layout->live) & ~pmu_trace_bit(PMU_TRACE_CYCLES));
	batch_put(batch, log_head(LOG_COLUMNS, batch->width, len));
	batch_put(batch, counted);
	batch_put(batch, layout->live);
	batch_put_text(batch, layout->names, len);
}

static struct log_task *put_task(struct log_batch *batch, struct task_struct *task, u32 number,
				 u64 cgroup)
{
	struct log_task *new = (struct log_task *)batch->next;

	new->head = log_head(LOG_TASK, !!(task->flags & PF_KTHREAD), number);
	new->pid = task->pid;
	new->tgid = task->tgid;
	new->cgroup[0] = lower_32_bits(cgroup);
	new->cgroup[1] = upper_32_bits(cgroup);
	memcpy(new->comm, task->comm, sizeof(new->comm));

	*batch_task_slot(batch, new->pid) = batch->next - batch->words;
	batch->next += RENAME_WORDS;

	return new;
}

struct log_task *pmu_log_describe_task(struct log_batch *batch, struct task_struct *task)
{
	unsigned int at = *batch_task_slot(batch, task->pid);
	u32 number = at ? log_argument(batch_task_at(batch, at)->head) : batch->nr_tasks++;

	return put_task(batch, task, number, 0);
}

/* Keeps the old cgroup, which must not change in the middle of a span. */
struct log_task *pmu_log_describe_rename(struct log_batch *batch, const struct log_task *old,
					 struct task_struct *task)
{
	return put_task(batch, task, log_argument(old->head), log_task_cgroup(old));
}
