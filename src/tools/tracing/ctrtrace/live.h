/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CTRTRACE_LIVE_H
#define CTRTRACE_LIVE_H

#include "record.h"

struct tracefs_instance;

typedef void (*record_fn)(const struct record *record, void *data);

/* Like the session that it reads, there is one, and exit() closes it. */
void live_open(struct tracefs_instance *instance, record_fn put, void *data);
/* Hands over every record from before this call, in the order of time. */
void live_drain(void);
void live_close(void);

/* wait.c */
enum wakeup { WAKEUP_TIME, WAKEUP_INPUT, WAKEUP_SIGNAL };

u64 now(void);
/* From here on, a signal that would end us only ends live_wait(). */
void hold_signals(void);
void restore_signals(void);
/* The signal that asked us to end, or 0; and whether a terminal sent it. */
int ending_signal(bool *from_terminal);
/* Ctrl-C is the usual way to end, so it gives 0. */
int status_of_signal(int number);
/* Drains as it waits. Returns at @deadline, or early for a signal or input on @fd. */
enum wakeup live_wait(u64 deadline, int fd);

#endif
