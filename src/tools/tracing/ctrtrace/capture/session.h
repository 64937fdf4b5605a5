/* SPDX-License-Identifier: GPL-2.0 */
/* A trace instance of our own, and the reason in words when we cannot have one. */
#ifndef CTRTRACE_CAPTURE_SESSION_H
#define CTRTRACE_CAPTURE_SESSION_H

#include "model/record.h"

struct columns;
struct tracefs_instance;

/* What the user chose with -e and -b; NULL and 0 are the defaults. */
struct session_options {
	char *events;
	int buffer_kb;
};

/* Exits with the reason if the control files cannot be used. */
void session_check_kernel(void);
/*
 * A process has one session. It ends at exit() at the latest, and then every
 * setting is as it was. @sources is a mask of enum source; the GPU's events are
 * left off where the kernel has none. @columns gets those of -e.
 */
struct tracefs_instance *session_begin(const struct session_options *options, unsigned int sources,
				       struct columns *columns);
/* Closes the slice on every CPU. */
void session_flush(void);
/* Whether another program has stopped or reset our instance. */
bool session_is_disturbed(void);
void session_end(void);
bool session_has_gpu(void);

#endif
