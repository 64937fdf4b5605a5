// SPDX-License-Identifier: GPL-2.0
/*
 * A test can fail an assertion, crash or time out, and then cleans up nothing.
 * So it only notes its changes, in memory that it shares with the harness's
 * own process. That process undoes them once the test and its files are gone.
 */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "pmu.h"
#include "suite.h"
#include "tracer.h"

struct undo {
	bool is_directory;
	char path[256];
	char value[512];
};

static struct {
	pid_t test;
	int count;
	struct undo undos[64];
} *journal;

static pid_t harness;
static bool undo_failed;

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

bool asked(const char *variable)
{
	const char *value = getenv(variable);

	return value && *value && strcmp(value, "0");
}

bool emulated(void)
{
	return asked("PTC_QEMU");
}

bool exact(void)
{
	return emulated() && first_cpu(online_cpus()) == last_cpu(online_cpus());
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

char *read_file(const char *path)
{
	int fd = open_file(path, O_RDONLY);
	const size_t chunk = 4096;
	char *contents = NULL;
	size_t size = 0;
	ssize_t got;

	do {
		contents = realloc(contents, size + chunk + 1);
		if (!contents)
			die("out of memory");
		got = read(fd, contents + size, chunk);
		if (got < 0)
			die("cannot read %s: %s", path, strerror(errno));
		size += got;
	} while (got);
	close(fd);
	contents[size] = '\0';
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

void put(int fd, const char *value)
{
	if (write(fd, value, strlen(value)) != (ssize_t)strlen(value))
		die("cannot write '%s': %s", value, strerror(errno));
}

int occurrences(const char *haystack, const char *needle)
{
	int count = 0;

	for (; (haystack = strstr(haystack, needle)); haystack++)
		count++;
	return count;
}

void *shared_memory(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		die("out of memory");
	return memory;
}

/* With no @value, @path is a directory to remove. */
static void add_undo(const char *path, const char *value)
{
	struct undo *undo;

	for (undo = journal->undos; undo < journal->undos + journal->count; undo++)
		if (!strcmp(undo->path, path))
			return;
	if (journal->count == ARRAY_SIZE(journal->undos))
		die("too many changes to undo");
	undo->is_directory = !value;
	snprintf(undo->path, sizeof(undo->path), "%s", path);
	snprintf(undo->value, sizeof(undo->value), "%s", value ?: "");
	journal->count++;
}

void preserve(const char *path)
{
	add_undo(path, read_line(path));
}

void change(const char *path, const char *value)
{
	preserve(path);
	write_file(path, value);
}

void make_directory(const char *path)
{
	add_undo(path, NULL);
	if (mkdir(path, 0700))
		die("cannot make %s: %s", path, strerror(errno));
}

static void undo_all(bool directories)
{
	int i, error;

	for (i = journal->count - 1; i >= 0; i--) {
		const struct undo *undo = &journal->undos[i];

		if (undo->is_directory != directories)
			continue;
		if (directories)
			error = rmdir(undo->path) && errno != ENOENT ? errno : 0;
		else
			error = try_write(undo->path, undo->value);
		if (error) {
			note("cannot put back %s: %s", undo->path, strerror(error));
			undo_failed = true;
		}
	}
}

static void clean_up(void)
{
	if (getpid() != harness)
		return;
	if (journal->test)
		kill(-journal->test, SIGKILL);
	while (wait(NULL) > 0)
		;
	/* Instances go first: while they trace, the list cannot be written. */
	undo_all(true);
	undo_all(false);
	journal->count = 0;
	journal->test = 0;
}

static void note_new_test(void)
{
	if (getppid() == harness && !journal->test)
		journal->test = getpid();
}

static void clean_up_at_exit(void)
{
	clean_up();
	fflush(stdout);
	if (undo_failed)
		_exit(KSFT_FAIL);
}

static void clean_up_at_signal(int number)
{
	clean_up();
	signal(number, SIG_DFL);
	raise(number);
}

void suite_begin(enum suite_needs needs)
{
	if (geteuid())
		ksft_exit_skip("needs root\n");
	if (!exists(control_file("counters")))
		ksft_exit_skip("needs CONFIG_PERF_TRACE_COUNTERS, and tracefs mounted\n");
	if ((needs & NEEDS_PMU) && !counting_cpus())
		ksft_exit_skip("the machine has no PMU\n");
	if ((needs & NEEDS_IDLE_TRACER) && !tracer_is_off())
		ksft_exit_skip("somebody is using the tracer\n");

	journal = shared_memory(sizeof(*journal));
	harness = getpid();
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	/* The harness forks once for each test, so this runs between tests. */
	pthread_atfork(clean_up, NULL, note_new_test);
	atexit(clean_up_at_exit);
	signal(SIGHUP, clean_up_at_signal);
	signal(SIGINT, clean_up_at_signal);
	signal(SIGTERM, clean_up_at_signal);
}
