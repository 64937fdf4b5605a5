/* SPDX-License-Identifier: GPL-2.0 */
/* Writing a result without ever losing the last one. */
#ifndef CTRTRACE_WRITE_OUTPUT_H
#define CTRTRACE_WRITE_OUTPUT_H

#include <stdio.h>

/* A file that takes the place of an old one only when it is complete. */
struct output {
	FILE *file;
	const char *path;
	char *partial;
	struct output *next;
};

/* A @path of NULL or "-" is standard output. */
struct output *output_open(const char *path);
void output_close(struct output *output);

#endif
