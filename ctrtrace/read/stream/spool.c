// SPDX-License-Identifier: GPL-2.0

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "read/stream/spool.h"

static void __noreturn die_of_directory(const struct unpack *input, const char *directory)
{
	die("cannot copy %s to %s: %m; set TMPDIR to another directory", input->path, directory);
}

static int open_temporary(const char **directory)
{
	char path[PATH_MAX];
	int fd;

	/* Android has no /tmp. */
	*directory = getenv("TMPDIR") ?:
		     access("/data/local/tmp", W_OK) ? "/tmp" : "/data/local/tmp";
	snprintf(path, sizeof(path), "%s/ctrtrace.XXXXXX", *directory);
	fd = mkostemp(path, O_CLOEXEC);
	return fd < 0 || unlink(path) ? -1 : fd;
}

int temporary_file(const char **directory)
{
	int fd = open_temporary(directory);

	if (fd < 0)
		die("cannot make a file in %s: %m; set TMPDIR to another directory", *directory);
	return fd;
}

int spool(struct unpack *input, struct text head, u64 *size)
{
	const char *directory;
	int fd = open_temporary(&directory);
	char buffer[32 * 1024];
	struct text left = head;

	if (fd < 0)
		die_of_directory(input, directory);

	for (*size = 0; left.len;) {
		ssize_t put = TEMP_FAILURE_RETRY(write(fd, left.s, left.len));

		if (put < 0)
			die_of_directory(input, directory);
		*size += put;
		if (*size > (u64)MAX_SPOOL_MIB << 20)
			die("%s would need a copy of over %d MiB; save it as a plain file first",
			    input->path, MAX_SPOOL_MIB);
		left = text_after(left, put);
		if (!left.len)
			left = (struct text){ buffer, unpack_read(input, buffer, sizeof(buffer)) };
	}
	return fd;
}
