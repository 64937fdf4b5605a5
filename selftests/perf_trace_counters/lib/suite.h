/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What every program starts from: files, and putting the machine back.
 *
 * Helpers that return no error end the test with a message when they fail.
 * Each test is a process of its own, so it frees and closes nothing.
 */
#ifndef SELFTESTS_SUITE_H
#define SELFTESTS_SUITE_H

#include <linux/types.h>
#include <stdbool.h>
#include <sys/types.h>

#include "../../kselftest.h"

#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))
#endif

#ifndef __printf
#define __printf(...)
#endif

#define DEBUGFS "/sys/kernel/debug"

enum suite_needs {
	NEEDS_PMU = 1,
	NEEDS_IDLE_TRACER = 2,
	NEEDS_USUAL = NEEDS_PMU | NEEDS_IDLE_TRACER,
};

/*
 * Skips the program unless its needs are met. From then on, what a test did
 * through change() and make_directory() is undone however that test ends.
 */
void suite_begin(enum suite_needs needs);

__printf(1, 2) void note(const char *format, ...);
__printf(1, 2) char *text(const char *format, ...);

#define die(...) (note(__VA_ARGS__), abort())

/* Whether an environment variable is set, and not to 0. */
bool asked(const char *variable);
/* PTC_QEMU: under "qemu -icount", where a cycle is a nanosecond. */
bool emulated(void);
/* Instructions are exact when emulated, but only on a single CPU. */
bool exact(void);

bool exists(const char *path);
int open_file(const char *path, int flags);
char *read_file(const char *path);
/* The first line, without its newline. */
char *read_line(const char *path);
__s64 read_number(const char *path);
/* One write(). Both return 0 or an errno. */
int try_write_bytes(const char *path, const void *bytes, size_t size);
int try_write(const char *path, const char *value);
void write_file(const char *path, const char *value);
void put(int fd, const char *value);

/* Has a one-line file set back to what it holds now, after the test. */
void preserve(const char *path);
void change(const char *path, const char *value);
void make_directory(const char *path);

int occurrences(const char *haystack, const char *needle);
void *shared_memory(size_t size);

#endif
