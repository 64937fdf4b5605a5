// SPDX-License-Identifier: GPL-2.0
/*
 * What lab/demo explains: a frame loop with four faults planted in it. It knows nothing
 * of ctrtrace, and marks its regions through ftrace's trace_marker, as Android's ATrace does.
 */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define TURNS_PER_MS	500000
#define TEXTURE_BYTES	(12 << 20)

static pthread_mutex_t scene = PTHREAD_MUTEX_INITIALIZER;
static sem_t mix, load, locked;
static int marker;

static void begin(const char *name)
{
	dprintf(marker, "B|%d|%s", getpid(), name);
}

static void end(void)
{
	dprintf(marker, "E");
}

static void work(long ms)
{
	for (long turns = ms * TURNS_PER_MS; turns; turns--)
		asm volatile("");
}

static void become(const char *name, int priority)
{
	pthread_setname_np(pthread_self(), name);
	pthread_setschedparam(pthread_self(), SCHED_FIFO, &(struct sched_param){ priority });
}

static void *audio(void *unused)
{
	become("audio", 3);
	while (!sem_wait(&mix))
		work(15);
	return NULL;
}

/* It sleeps with the lock held. */
static void *loader(void *unused)
{
	become("loader", 1);
	while (!sem_wait(&load)) {
		pthread_mutex_lock(&scene);
		sem_post(&locked);
		usleep(20000);
		pthread_mutex_unlock(&scene);
	}
	return NULL;
}

static void upload_texture(void)
{
	char *texture = mmap(NULL, TEXTURE_BYTES, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (texture == MAP_FAILED)
		return;
	/* Huge pages would leave only a handful of faults. */
	madvise(texture, TEXTURE_BYTES, MADV_NOHUGEPAGE);
	for (size_t at = 0; at < TEXTURE_BYTES; at += getpagesize())
		texture[at] = 1;
}

static void draw_frame(int number)
{
	begin("frame");
	if (number == 40)
		sem_post(&mix);
	pthread_mutex_lock(&scene);

	begin("layout");
	work(number == 20 ? 12 : 1);
	end();

	begin("draw");
	work(1);
	if (number == 80)
		upload_texture();
	end();

	pthread_mutex_unlock(&scene);
	end();
}

int main(void)
{
	pthread_t thread;

	marker = open("/sys/kernel/tracing/trace_marker", O_WRONLY);
	if (marker < 0)
		err(1, "trace_marker");
	sem_init(&mix, 0, 0);
	sem_init(&load, 0, 0);
	sem_init(&locked, 0, 0);
	pthread_create(&thread, NULL, audio, NULL);
	pthread_create(&thread, NULL, loader, NULL);
	become("game", 2);

	for (int number = 1; number <= 100; number++) {
		usleep(4000);
		if (number == 60) {
			sem_post(&load);
			sem_wait(&locked);
		}
		draw_frame(number);
	}
	return 0;
}
