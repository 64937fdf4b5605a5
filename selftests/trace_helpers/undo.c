// SPDX-License-Identifier: GPL-2.0
/*
 * A test can fail an assertion, crash or time out, and then cleans up nothing.
 * So it only notes its changes, in memory that it shares with the harness's
 * own process. That process undoes them once the test and its files are gone.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "undo.h"

#define VALUE_SIZE 1024

struct undo {
	bool is_directory;
	char path[PATH_MAX];
	char value[VALUE_SIZE];
};

static struct {
	pid_t test;
	int count;
	int lasting;	/* the first so many are undone after every test */
	struct undo undos[128];
} *journal;

static pid_t harness;
static bool undo_failed;

static void open_journal(void)
{
	if (!journal)
		journal = shared_memory(sizeof(*journal));
}

/* With no @value, @path is a directory to remove. */
static void add_undo(const char *path, const char *value)
{
	struct undo *undo;

	open_journal();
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

/* Allocates nothing, since a signal handler calls it. Returns 0 or an errno. */
static int read_value(const char *path, char *value)
{
	int fd = open(path, O_RDONLY), error;

	if (fd < 0)
		return errno;
	memset(value, 0, VALUE_SIZE);
	error = read(fd, value, VALUE_SIZE - 1) < 0 ? errno : 0;
	close(fd);
	value[strcspn(value, "\n")] = '\0';
	return error;
}

static int try_preserve(const char *path)
{
	char value[VALUE_SIZE];
	int error = read_value(path, value);

	if (!error)
		add_undo(path, value);
	return error;
}

void preserve(const char *path)
{
	int error = try_preserve(path);

	if (error)
		die("cannot read %s: %s", path, strerror(error));
}

int try_change(const char *path, const char *value)
{
	return try_preserve(path) ?: try_write(path, value);
}

void change(const char *path, const char *value)
{
	preserve(path);
	write_file(path, value);
}

int try_make_directory(const char *path)
{
	add_undo(path, NULL);
	return mkdir(path, 0700) ? errno : 0;
}

static int undo_one(const struct undo *undo)
{
	char value[VALUE_SIZE];

	if (undo->is_directory)
		return exists(undo->path) && rmdir(undo->path) ? errno : 0;
	if (!read_value(undo->path, value) && !strcmp(value, undo->value))
		return 0;
	return try_write(undo->path, undo->value);
}

static bool undo_all(bool directories)
{
	bool undone = true;
	int i, error;

	for (i = journal->count - 1; i >= 0; i--) {
		const struct undo *undo = &journal->undos[i];

		error = undo->is_directory == directories ? undo_one(undo) : 0;
		if (!error)
			continue;
		if (directories)
			note("cannot remove %s: %s", undo->path, strerror(error));
		else
			note("cannot restore %s to %s: %s", undo->path, undo->value,
			     strerror(error));
		undone = false;
	}
	return undone;
}

bool undo_changes(void)
{
	bool undone;

	open_journal();
	/* Trace instances go first: some settings cannot be written while one traces. */
	undone = undo_all(true);
	undone &= undo_all(false);
	journal->count = journal->lasting;
	return undone;
}

static void clean_up(void)
{
	if (getpid() != harness)
		return;
	if (journal->test)
		kill(-journal->test, SIGKILL);
	while (wait(NULL) > 0)
		;
	journal->test = 0;
	undo_failed |= !undo_changes();
}

static void set_up_child(void)
{
	if (getppid() == harness && !journal->test)
		journal->test = getpid();
	/* An orphan would go on making changes that nobody undoes. */
	prctl(PR_SET_PDEATHSIG, SIGKILL);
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

void undo_automatically(void)
{
	static const int signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGABRT, SIGPIPE, SIGTERM };
	size_t i;

	open_journal();
	journal->lasting = journal->count;
	harness = getpid();
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	/* The harness forks once for each test, so this runs between tests. */
	pthread_atfork(clean_up, NULL, set_up_child);
	atexit(clean_up_at_exit);
	for (i = 0; i < ARRAY_SIZE(signals); i++)
		signal(signals[i], clean_up_at_signal);
}
