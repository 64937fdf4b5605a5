/* SPDX-License-Identifier: GPL-2.0 */
/* A journal of changes to the machine, so that a test leaves it as it was. */
#ifndef TRACE_HELPERS_UNDO_H
#define TRACE_HELPERS_UNDO_H

#include "files.h"

/* Saves the present value of a one-line file, to be restored. */
void preserve(const char *path);
/* These save it and then write @value. try_change() returns 0 or an errno. */
int try_change(const char *path, const char *value);
void change(const char *path, const char *value);
/* Makes a directory, to be removed. Returns 0 or an errno. */
int try_make_directory(const char *path);

/* Empties the journal. Returns false, with a message, if a change remains. */
bool undo_changes(void);

/*
 * From now on, undoes changes at exit and on a fatal signal. Under
 * kselftest_harness.h it also does so after each test, however that test ends.
 * What has been preserved before this call is restored every time.
 */
void undo_automatically(void);

#endif
