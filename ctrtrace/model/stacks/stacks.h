/* SPDX-License-Identifier: GPL-2.0 */
/* Stacks of named frames. They form a tree, so that each is there once. */
#ifndef MODEL_STACKS_STACKS_H
#define MODEL_STACKS_STACKS_H

#include "model/stacks/event.h"
#include "model/stacks/roles.h"
#include "model/trace.h"

/**
 * struct function - what time is added up under
 * @name: its name; NULL stands for all unnamed code of @file that one function calls
 * @file: where it is
 * @key: tells it from others, in any trace
 * @roles: a mask of enum role
 */
struct function {
	const struct text *name;
	const struct code_file *file;
	u64 key;
	u32 roles;
};

/* A stack is its innermost frame. @is_cut says that it lacks some callers. */
struct stack {
	const struct stack *caller;
	const struct stack_frame *frame;
	const struct function *function;
	u32 number;
	bool is_cut;
};

/* Returns NULL if nothing is known of it. */
const struct stack *stack_of(struct trace *trace, struct stack_event *event);
const struct stack *stack_by_number(const struct trace *trace, u32 number);
/* Whether a function with this role is among those that put the program's own code to sleep. */
bool stack_waits_in(const struct stack *stack, enum role role);

/* Its name, or else that of its file. */
static inline struct text function_label(const struct function *function)
{
	return *(function->name ?: function->file->name);
}

/* The name, or else FILE+0xOFFSET. It lasts until the next call. */
struct text frame_label(const struct stack_frame *frame);

#endif
