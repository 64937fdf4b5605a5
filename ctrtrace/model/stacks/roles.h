/* SPDX-License-Identifier: GPL-2.0 */
/* What is known of functions by their names, so that an answer can name the one that matters. */
#ifndef MODEL_STACKS_ROLES_H
#define MODEL_STACKS_ROLES_H

#include "model/stacks/code.h"

enum role {
	ROLE_KERNEL	= BIT(0),
	ROLE_PLUMBING	= BIT(1),	/* a runtime library, or the kernel's way in or out */
	ROLE_LOCK	= BIT(2),	/* a sleep in it is a wait for a program's lock */
	ROLE_STALL	= BIT(3),	/* it says what the kernel held a task up for */
	ROLE_SCHEDULER	= BIT(4),	/* all that it calls is plumbing */
	ROLE_GO_PARK	= BIT(5),	/* Go's scheduler has no work for the thread */
	ROLE_GO_MONITOR	= BIT(6),	/* the thread is Go's own, and never runs the program */
};

/* Returns a mask of enum role. */
u32 roles_of(const struct stack_frame *frame);

#endif
