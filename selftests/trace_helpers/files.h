/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reading and writing the small files of tracefs, sysfs and procfs.
 *
 * A function named try_*() reports failure to its caller. Any other aborts the
 * test with a message. Tests are short-lived, so they need not free results.
 */
#ifndef TRACE_HELPERS_FILES_H
#define TRACE_HELPERS_FILES_H

#include <linux/types.h>
#include <stdbool.h>
#include <sys/types.h>

#include "../kselftest.h"

#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))
#endif

#ifndef __printf
#define __printf(...)
#endif

/* Prints a TAP diagnostic line. */
__printf(1, 2) void note(const char *format, ...);
/* Formats into a new string. */
__printf(1, 2) char *text(const char *format, ...);

#define die(...) (note(__VA_ARGS__), abort())

/* Zeroed, and shared with any child. */
void *shared_memory(size_t size);

bool exists(const char *path);
int open_file(const char *path, int flags);

/* Returns NULL and sets errno on failure. */
char *try_read(const char *path);
char *read_file(const char *path);
/* The first line, without its newline. */
char *read_line(const char *path);
__s64 read_number(const char *path);

/* One write(). Both return 0 or an errno. */
int try_write_bytes(const char *path, const void *bytes, size_t size);
int try_write(const char *path, const char *value);
void write_file(const char *path, const char *value);

#endif
