// SPDX-License-Identifier: GPL-2.0
/*
 * The load of bench/reader-cost, and its stopwatch.
 *
 *   ping-pong SWITCHES         two processes pass a byte back and forth
 *   ping-pong FILE COMMAND...  writes to FILE the nanoseconds of CPU time that
 *                              COMMAND and all that it started have used
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static int play(long switches)
{
	int there[2], back[2];
	char ball = 0;

	if (pipe(there) || pipe(back))
		err(1, "pipe");
	if (!fork()) {
		close(there[1]);
		while (read(there[0], &ball, 1) == 1 && write(back[1], &ball, 1) == 1)
			;
		_exit(0);
	}

	for (; switches > 0; switches -= 2)
		if (write(there[1], &ball, 1) != 1 || read(back[0], &ball, 1) != 1)
			err(1, "a pipe broke");
	close(there[1]);
	return wait(NULL) < 0;
}

static long long nanoseconds(struct timeval time)
{
	return time.tv_sec * 1000000000LL + time.tv_usec * 1000LL;
}

static int measure(const char *path, char **command)
{
	struct rusage usage;
	FILE *file;
	int status;

	if (!fork()) {
		execvp(command[0], command);
		err(127, "%s", command[0]);
	}
	if (wait3(&status, 0, &usage) < 0 || status)
		errx(1, "%s failed", command[0]);

	file = fopen(path, "w");
	if (!file)
		err(1, "%s", path);
	fprintf(file, "%lld\n", nanoseconds(usage.ru_utime) + nanoseconds(usage.ru_stime));
	return fclose(file) != 0;
}

int main(int argc, char **argv)
{
	if (argc < 2)
		errx(2, "usage: ping-pong SWITCHES | ping-pong FILE COMMAND...");
	return argc == 2 ? play(atol(argv[1])) : measure(argv[1], argv + 2);
}
