// SPDX-License-Identifier: GPL-2.0

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/error.h"
#include "write/output.h"

static struct output *outputs;

static void remove_partial_files(void)
{
	for (struct output *output = outputs; output; output = output->next)
		if (output->partial)
			unlink(output->partial);
}

static void on_fatal_signal(int number)
{
	remove_partial_files();
	signal(number, SIG_DFL);
	raise(number);
}

static void clean_up_at_any_end(void)
{
	static const int signals[] = { SIGHUP, SIGINT, SIGPIPE, SIGTERM };
	struct sigaction old;

	atexit(remove_partial_files);
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		if (!sigaction(signals[i], NULL, &old) && old.sa_handler == SIG_DFL)
			signal(signals[i], on_fatal_signal);
}

static FILE *open_partial(struct output *output, const struct stat *old)
{
	size_t size = strlen(output->path) + 32;
	char *partial = zalloc(size);
	FILE *file;

	if (!outputs)
		clean_up_at_any_end();
	output->next = outputs;
	outputs = output;

	snprintf(partial, size, "%s.%d.partial", output->path, getpid());
	file = fopen(partial, "wxe");
	if (file)
		output->partial = partial;
	if (file && old)
		fchmod(fileno(file), old->st_mode & 0777);
	return file;
}

struct output *output_open(const char *path)
{
	struct output *output = zalloc(sizeof(*output));
	struct stat status;

	output->path = path;
	if (!path || !strcmp(path, "-"))
		*output = (struct output){ .file = stdout, .path = "standard output" };
	else if (lstat(path, &status))
		output->file = open_partial(output, NULL);
	else if (S_ISREG(status.st_mode))
		output->file = open_partial(output, &status);
	else
		output->file = fopen(path, "we");

	/* The partial file has our pid in its name, so the one in the way is ours too. */
	if (!output->file && errno == EEXIST && output->next)
		die_of_usage("%s is named for two outputs", path);
	if (!output->file)
		die("cannot write %s: %m", path);
	return output;
}

void output_close(struct output *output)
{
	if (fflush(output->file) || ferror(output->file) ||
	    (output->file != stdout && fclose(output->file)) ||
	    (output->partial && rename(output->partial, output->path)))
		die("cannot write %s: %m", output->path);
	output->partial = NULL;
}
