/* SPDX-License-Identifier: GPL-2.0 */
/* Files in sysfs and tracefs. @path is a printf format. */
#ifndef MALI_TRACE_FILES_H
#define MALI_TRACE_FILES_H

/* Returns 0 or an errno. */
int try_write(const char *text, const char *path, ...);

/* These end the program if they fail. read_file()'s result is the caller's to free. */
void write_file(const char *text, const char *path, ...);
char *read_file(const char *path, ...);

#endif
