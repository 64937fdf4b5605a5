/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CTRTRACE_SESSION_H
#define CTRTRACE_SESSION_H

#include "options.h"
#include "trace.h"

struct tracefs_instance;

/*
 * A process has one session. It ends at exit() at the latest, and then every
 * setting is as it was. @sources is a mask of enum source; the GPU's events are
 * left off where the kernel has none.
 */
struct tracefs_instance *session_begin(const struct options *options, unsigned int sources);
/* Closes the slice on every CPU. */
void session_flush(void);
void session_end(void);
bool session_has_gpu(void);

/* status.c */
char *read_control(const char *name);
void status_read(struct trace *trace, struct clusters *clusters);

#endif
