/* SPDX-License-Identifier: GPL-2.0 */
/* The functions of a Go program, from the runtime's own table, which stripping leaves in place. */
#ifndef CTRTRACE_CODE_GO_H
#define CTRTRACE_CODE_GO_H

#include "code/object.h"

/* Returns false unless it is such a program, for arm64 and from Go 1.18 or later. */
bool go_list_functions(const struct object *object, symbol_fn take, void *data);

#endif
