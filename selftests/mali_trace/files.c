// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "files.h"

static int write_named(const char *text, const char *name)
{
	int error, fd = open(name, O_WRONLY | O_TRUNC);

	if (fd < 0)
		return errno;

	error = write(fd, text, strlen(text)) < 0 ? errno : 0;
	close(fd);
	return error;
}

int try_write(const char *text, const char *path, ...)
{
	char name[PATH_MAX];
	va_list args;

	va_start(args, path);
	vsnprintf(name, sizeof(name), path, args);
	va_end(args);
	return write_named(text, name);
}

void write_file(const char *text, const char *path, ...)
{
	char name[PATH_MAX];
	va_list args;

	va_start(args, path);
	vsnprintf(name, sizeof(name), path, args);
	va_end(args);
	errno = write_named(text, name);
	if (errno)
		err(1, "cannot write '%s' to %s", text, name);
}

char *read_file(const char *path, ...)
{
	char name[PATH_MAX], *text = NULL;
	size_t size = 0;
	FILE *file;
	va_list args;

	va_start(args, path);
	vsnprintf(name, sizeof(name), path, args);
	va_end(args);
	file = fopen(name, "r");
	if (!file || getdelim(&text, &size, '\0', file) < 0)
		err(1, "cannot read %s", name);
	fclose(file);
	return text;
}
