/* SPDX-License-Identifier: GPL-2.0 */
/* Programs in Go. The runtime has its own table of functions, which stripping leaves in place. */
#ifndef CTRTRACE_CODE_GO_H
#define CTRTRACE_CODE_GO_H

#include "code/object.h"

static inline bool object_is_go(const struct object *object)
{
	return object_section(object, ".go.buildinfo");
}

/* Whether the program that this thread is running is. */
bool thread_is_go(int pid);
/* Returns false unless it is for arm64, and from Go 1.18 or later. */
bool go_list_functions(const struct object *object, symbol_fn take, void *data);

#endif
