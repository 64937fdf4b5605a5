// SPDX-License-Identifier: GPL-2.0
/*
 * The load: threads in a circle pass one byte on through pipes, and each pass
 * is one switch. With two threads, the caller being one, it is a ping-pong.
 */
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench.h"

#define STACK_BYTES	(256 * 1024)

struct runner {
	pthread_t thread;
	int from, to;
};

/* The caller is runner 0. */
static struct runner *runners;
static int nr_runners;

/* Closing runner 0's pipe ends each of the others in turn. */
static void *pass_on(void *arg)
{
	const struct runner *runner = arg;
	char baton;

	while (read(runner->from, &baton, 1) == 1 && write(runner->to, &baton, 1) == 1)
		;
	close(runner->from);
	close(runner->to);
	return NULL;
}

/* Puts a thread into the circle, just before runner 0. Returns an errno. */
static int add_runner(const pthread_attr_t *attr)
{
	struct runner *runner = &runners[nr_runners];
	int ends[2], error;

	if (pipe(ends))
		return errno;
	runner->from = runners[0].from;
	runner->to = ends[1];
	error = pthread_create(&runner->thread, attr, pass_on, runner);
	if (error) {
		close(ends[0]);
		close(ends[1]);
		return error;
	}
	runners[0].from = ends[0];
	nr_runners++;
	return 0;
}

int relay_start(int tasks)
{
	pthread_attr_t attr;
	int ends[2], error = 0;

	runners = calloc(tasks, sizeof(*runners));
	if (!runners || pipe(ends))
		return unavailable("cannot make a pipe: %m");
	runners[0].from = ends[0];
	runners[0].to = ends[1];
	nr_runners = 1;

	pthread_attr_init(&attr);
	pthread_attr_setstacksize(&attr, STACK_BYTES);
	while (!error && nr_runners < tasks)
		error = add_runner(&attr);
	pthread_attr_destroy(&attr);
	if (error)
		return unavailable("cannot start %d tasks: %s", tasks, strerror(error));

	/* A first lap takes the page faults. */
	return relay_run(tasks);
}

/* Runs whole laps, until there have been that many switches. */
int relay_run(int switches)
{
	char baton = 0;

	for (; switches > 0; switches -= nr_runners)
		if (write(runners[0].to, &baton, 1) != 1 || read(runners[0].from, &baton, 1) != 1)
			return failed("a pipe broke");
	return 0;
}

void relay_stop(void)
{
	if (nr_runners) {
		close(runners[0].to);
		while (--nr_runners)
			pthread_join(runners[nr_runners].thread, NULL);
		close(runners[0].from);
	}
	free(runners);
}
