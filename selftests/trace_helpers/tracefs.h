/* SPDX-License-Identifier: GPL-2.0 */
/* Finding tracefs, and making trace instances that undo_changes() removes. */
#ifndef TRACE_HELPERS_TRACEFS_H
#define TRACE_HELPERS_TRACEFS_H

#include "undo.h"

#define DEBUGFS "/sys/kernel/debug"

/* The full path of @name, wherever tracefs is mounted. */
char *tracefs_file(const char *name);

/* @instance is a full path. Returns 0 or an errno. */
int try_create_instance(const char *instance);
/* Returns the path of a new instance, whose clock is CLOCK_MONOTONIC. */
char *create_instance(void);

#endif
