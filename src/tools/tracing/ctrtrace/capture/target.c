// SPDX-License-Identifier: GPL-2.0

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/error.h"
#include "capture/live.h"
#include "capture/session.h"
#include "capture/signals.h"
#include "capture/target.h"

#define PROC_PID_INIT_INO	0xeffffffcU

/* As a shell has them. */
#define EXIT_CANNOT_RUN		126
#define EXIT_NOT_FOUND		127
#define EXIT_SIGNAL		128

/* A process may end while others are still watched, and its pid be used again. */
struct process {
	bool ended;
	bool replaced;
};

/* The command, until it is reaped. */
static int running_child;

static void set_member(struct target *target, int pid, bool member)
{
	if (member || map_find(&target->members, pid, 0))
		*(bool *)map_get(&target->members, pid, 0, sizeof(bool)) = member;
}

static bool is_member(const struct target *target, const struct record *record)
{
	const struct process *process = map_find(&target->processes, record->tgid, 0);
	const bool *member = map_find(&target->members, record->pid, 0);

	return target->started && ((process && !process->replaced) || (member && *member));
}

/* Every fork is seen, so a pid that is used again leaves too. */
static void follow_fork(struct target *target, const struct record *record)
{
	struct process *process = map_find(&target->processes, record->child_pid, 0);

	if (process)
		*process = (struct process){ .ended = true, .replaced = true };
	set_member(target, record->child_pid, is_member(target, record));
}

static bool target_wants(struct target *target, const struct record *record)
{
	if (target->all && target->started)
		return true;

	switch (record->type) {
	case RECORD_FORK:
		follow_fork(target, record);
		return false;
	case RECORD_CONFIG:
	case RECORD_LOSS:
	case RECORD_GPU_LEVEL:
		return true;
	default:
		return is_member(target, record);
	}
}

void target_put(struct target *target, struct trace *trace, const struct record *record)
{
	struct record other;

	if (target_wants(target, record) || record->type == RECORD_FORK) {
		trace_put(trace, record);
	} else if (record->type == RECORD_SLICE) {
		/* Without it, nothing would show a pause. */
		other = *record;
		other.type = RECORD_OTHERS_SLICE;
		trace_put(trace, &other);
	}
}

/* Done here, so that the search is not counted as the command's own work. */
static char *find_program(const char *name)
{
	struct text rest = text_of(getenv("PATH") ?: "/usr/bin:/bin");
	size_t size = rest.len + strlen(name) + 3;
	char *path = zalloc(size);
	struct stat status;

	if (strchr(name, '/'))
		return strcpy(path, name);

	while (rest.len) {
		struct text directory = text_split(&rest, ':');

		snprintf(path, size, "%s%.*s/%s", directory.len ? "" : ".",
			 (int)directory.len, directory.s, name);
		if (!stat(path, &status) && S_ISREG(status.st_mode) && !access(path, X_OK))
			return path;
	}
	complain("%s: command not found", name);
	exit(EXIT_NOT_FOUND);
}

/* Returns the word after @key in /proc/PID/status, or false if the task is gone. */
static bool read_status(int pid, const char *key, char word[16])
{
	char line[256];
	bool found = false;
	FILE *file;

	snprintf(line, sizeof(line), "/proc/%d/status", pid);
	file = fopen(line, "re");
	if (!file)
		return false;
	while (!found && fgets(line, sizeof(line), file))
		found = text_begins(text_of(line), key) &&
			sscanf(line + strlen(key), "%15s", word) == 1;
	fclose(file);
	return found;
}

static void add_process(struct target *target, int tgid)
{
	map_get(&target->processes, tgid, 0, sizeof(struct process));
}

void target_check(struct target *target, char **command, const struct target_options *options)
{
	struct stat namespace;
	char tgid[16];

	if (!!options->nr_pids == (*command || options->all))
		die_of_usage("give one of: -- COMMAND, -p PID[,PID...], -a [-- COMMAND]");
	if (!options->all && !stat("/proc/self/ns/pid", &namespace) &&
	    namespace.st_ino != PROC_PID_INIT_INO)
		die("a trace has the machine's pids, and not this container's; use -a");

	target->all = options->all;
	for (size_t i = 0; i < options->nr_pids; i++) {
		if (!read_status(options->pids[i], "Tgid:", tgid))
			die("there is no process %d", options->pids[i]);
		add_process(target, atoi(tgid));
	}
	if (*command) {
		target->command = command;
		target->path = find_program(target->command[0]);
	}
}

static void add_threads(struct target *target, int tgid)
{
	struct dirent *entry;
	char path[32];
	DIR *threads;

	snprintf(path, sizeof(path), "/proc/%d/task", tgid);
	threads = opendir(path);
	if (!threads)
		return;
	while ((entry = readdir(threads)))
		if (is_digit(entry->d_name[0]))
			set_member(target, atoi(entry->d_name), true);
	closedir(threads);
}

static void __noreturn become_command(const struct target *target)
{
	int error;

	restore_signals();
	kill(getpid(), SIGSTOP);
	execvp(target->path, target->command);
	error = errno;
	complain("cannot run %s: %m", target->path);
	_exit(error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
}

static bool reap(struct target *target, int flags)
{
	int status;

	if (!target->reaped && TEMP_FAILURE_RETRY(waitpid(target->pid, &status, flags)) > 0 &&
	    !WIFSTOPPED(status)) {
		target->reaped = true;
		running_child = 0;
		target->status = WIFEXITED(status) ? WEXITSTATUS(status) :
						     EXIT_SIGNAL + WTERMSIG(status);
	}
	return target->reaped;
}

/* After a failure. The child may still be waiting for its start. */
static void end_running_child(void)
{
	if (running_child) {
		kill(running_child, SIGTERM);
		kill(running_child, SIGCONT);
	}
}

/* The child stops just short of its exec, and what it ran until then is dropped. */
static void start_command(struct target *target)
{
	int child;

	fflush(NULL);
	child = fork();
	if (child < 0)
		die("cannot start %s: %m", target->path);
	if (!child)
		become_command(target);

	running_child = child;
	atexit(end_running_child);
	target->pid = child;
	reap(target, WUNTRACED);

	session_flush();
	live_drain();
	add_process(target, child);
	set_member(target, child, true);
	if (!target->reaped)
		kill(child, SIGCONT);
}

void target_start(struct target *target)
{
	for (size_t i = 0; i < target->processes.nr; i++)
		add_threads(target, target->processes.entries[i].a);
	if (target->command)
		start_command(target);
	target->started = true;
}

static bool process_has_ended(int tgid)
{
	char word[16];

	if (!read_status(tgid, "State:", word))
		return true;
	/* A leader that has exited is a zombie while the other threads run on. */
	return word[0] == 'Z' && read_status(tgid, "Threads:", word) && atoi(word) <= 1;
}

bool target_has_ended(struct target *target)
{
	bool ended = !target->all;

	if (target->command)
		return reap(target, WNOHANG);
	for (size_t i = 0; i < target->processes.nr; i++) {
		const struct map_entry *entry = &target->processes.entries[i];
		struct process *process = entry->value;

		process->ended = process->ended || process_has_ended(entry->a);
		ended &= process->ended;
	}
	return ended;
}

void target_stop(struct target *target, int signal)
{
	if (target->command && !reap(target, WNOHANG))
		kill(target->pid, signal);
}

int target_wait(struct target *target)
{
	reap(target, 0);
	return target->status;
}
