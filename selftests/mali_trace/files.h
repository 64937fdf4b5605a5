/* SPDX-License-Identifier: GPL-2.0 */
/* Files in sysfs and tracefs. @path is a printf format. */
#ifndef MALI_TRACE_FILES_H
#define MALI_TRACE_FILES_H

#ifndef __printf
#define __printf(a, b) __attribute__((format(printf, a, b)))
#endif

/* Returns 0 or an errno. */
__printf(2, 3) int try_write(const char *text, const char *path, ...);

/* These end the program if they fail. read_file()'s result is the caller's to free. */
__printf(2, 3) void write_file(const char *text, const char *path, ...);
__printf(1, 2) char *read_file(const char *path, ...);

#endif
