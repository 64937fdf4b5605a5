// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>

#include "files.h"

void note(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	fputs("# ", stderr);
	vfprintf(stderr, format, arguments);
	fputc('\n', stderr);
	va_end(arguments);
}

char *text(const char *format, ...)
{
	va_list arguments;
	char *result;

	va_start(arguments, format);
	if (vasprintf(&result, format, arguments) < 0)
		die("out of memory");
	va_end(arguments);
	return result;
}

void *shared_memory(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		die("out of memory");
	return memory;
}

bool exists(const char *path)
{
	return !access(path, F_OK);
}

int open_file(const char *path, int flags)
{
	int fd = open(path, flags);

	if (fd < 0)
		die("cannot open %s: %s", path, strerror(errno));
	return fd;
}

char *try_read(const char *path)
{
	int fd = open(path, O_RDONLY), error;
	const size_t chunk = 4096;
	char *contents = NULL;
	size_t size = 0;
	ssize_t got;

	if (fd < 0)
		return NULL;
	for (;; size += got) {
		contents = realloc(contents, size + chunk + 1);
		if (!contents)
			die("out of memory");
		got = read(fd, contents + size, chunk);
		if (got <= 0)
			break;
	}
	error = errno;
	close(fd);
	if (got < 0) {
		free(contents);
		errno = error;
		return NULL;
	}
	contents[size] = '\0';
	return contents;
}

char *read_file(const char *path)
{
	char *contents = try_read(path);

	if (!contents)
		die("cannot read %s: %s", path, strerror(errno));
	return contents;
}

char *read_line(const char *path)
{
	char *line = read_file(path);

	line[strcspn(line, "\n")] = '\0';
	return line;
}

__s64 read_number(const char *path)
{
	return strtoll(read_line(path), NULL, 0);
}

int try_write_bytes(const char *path, const void *bytes, size_t size)
{
	int fd = open(path, O_WRONLY), error = 0;
	ssize_t written;

	if (fd < 0)
		return errno;
	written = write(fd, bytes, size);
	if (written < 0)
		error = errno;
	else if ((size_t)written != size)
		die("%s took %zd bytes of %zu", path, written, size);
	close(fd);
	return error;
}

int try_write(const char *path, const char *value)
{
	return try_write_bytes(path, value, strlen(value));
}

void write_file(const char *path, const char *value)
{
	int error = try_write(path, value);

	if (error)
		die("cannot write '%s' to %s: %s", value, path, strerror(error));
}
