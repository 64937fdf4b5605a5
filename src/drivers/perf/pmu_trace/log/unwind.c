// SPDX-License-Identifier: GPL-2.0
/*
 * Walking the stacks of the code that an interrupt has come into.
 */

#include <linux/sched/task_stack.h>
#include <linux/sizes.h>
#include <linux/stacktrace.h>
#include <linux/uaccess.h>

#include "batch.h"
#include "unwind.h"

/* A frame pointer that leads further than this is none, and may point at a device. */
#define MAX_FRAME_SIZE	SZ_8M

unsigned long pmu_log_frame_address(u32 frame)
{
	return (unsigned long)schedule + (s32)frame;
}

static void put_kernel_frame(struct log_stack *stack, unsigned long address)
{
	u32 frame = address - pmu_log_frame_address(0);

	if (pmu_log_frame_address(frame) != address)
		frame = PMU_LOG_FRAME_UNKNOWN;
	stack->words[stack->nr_words++] = frame;
}

static void walk_kernel(struct log_stack *stack, unsigned long pc)
{
	unsigned int nr = stack_trace_save(stack->addresses, ARRAY_SIZE(stack->addresses), 0);
	unsigned int i = 0;

	while (i < nr && stack->addresses[i] != pc)
		i++;
	if (i == nr || nr - i > MAX_KERNEL_FRAMES || nr == ARRAY_SIZE(stack->addresses))
		stack->shape |= PMU_LOG_STACK_KERNEL_CUT;

	put_kernel_frame(stack, pc);
	while (++i < nr && stack->nr_words < MAX_KERNEL_FRAMES)
		put_kernel_frame(stack, stack->addresses[i]);
}

static __always_inline u32 *put_user_frame(u32 *word, u64 address)
{
	word[0] = lower_32_bits(address);
	word[1] = upper_32_bits(address);

	return word + 2;
}

#ifdef CONFIG_ARM64
/* Each record is above the last, so no frame pointer can lead round in a circle. */
static u32 *walk_frame_records(struct log_stack *stack, struct pt_regs *regs, u32 *word)
{
	unsigned long frame = untagged_addr(regs->regs[29]);
	/* Go's records begin one word below the stack pointer. */
	unsigned long floor = untagged_addr(regs->sp) - sizeof(long);
	/* The bits above these hold a return address's signature. */
	unsigned long mask = TASK_SIZE_64 - 1;
	const u32 *end = word + 2 * MAX_USER_FRAMES;

	word = put_user_frame(word, regs->pc);
	word = put_user_frame(word, regs->regs[30] & mask);

	pagefault_disable();
	while (word < end && frame - floor < MAX_FRAME_SIZE && IS_ALIGNED(frame, sizeof(long))) {
		const unsigned long __user *record = (const unsigned long __user *)frame;
		unsigned long next, caller;

		if (__get_user(next, record) || __get_user(caller, record + 1))
			break;
		word = put_user_frame(word, caller & mask);
		floor = frame + 2 * sizeof(long);
		frame = untagged_addr(next);
	}
	pagefault_enable();

	if (frame)
		stack->shape |= PMU_LOG_STACK_USER_CUT;

	return word;
}
#endif

/* 32-bit code has no agreed form of a frame record. */
static u32 *walk_user(struct log_stack *stack, struct pt_regs *regs, u32 *word)
{
#ifdef CONFIG_ARM64
	unsigned long link = regs->compat_lr;

	if (!compat_user_mode(regs))
		return walk_frame_records(stack, regs, word);
#else
	unsigned long link = regs->ARM_lr;
#endif
	stack->shape |= PMU_LOG_STACK_USER_CUT;
	word = put_user_frame(word, instruction_pointer(regs));

	return put_user_frame(word, lower_32_bits(link) & ~1U);
}

void pmu_log_unwind(struct log_stack *stack, struct pt_regs *regs)
{
	u32 *first, *end;

	stack->shape = in_serving_softirq() ? PMU_LOG_STACK_IN_SOFTIRQ : 0;
	stack->nr_words = 0;
	if (!user_mode(regs))
		walk_kernel(stack, instruction_pointer(regs));

	first = stack->words + stack->nr_words;
	end = first;
	/* In exec(), the registers may be of one program and the memory of the next. */
	if (has_user_registers(current) && current->mm && !current->in_execve)
		end = walk_user(stack, task_pt_regs(current), first);

	stack->shape |= PMU_LOG_STACK_SHAPE(stack->nr_words, (end - first) / 2);
	stack->nr_words = end - stack->words;
}
