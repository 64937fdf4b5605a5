// SPDX-License-Identifier: GPL-2.0
/* Takes the CPU from whatever runs, some thousands of times a second, until it is killed. */
#include <err.h>
#include <sched.h>
#include <unistd.h>

int main(void)
{
	/* The benchmark is a real-time task too. */
	const struct sched_param param = { .sched_priority = sched_get_priority_max(SCHED_FIFO) };

	if (sched_setscheduler(0, SCHED_FIFO, &param))
		err(1, "sched_setscheduler");
	/* An uneven pace, so that it hits every part of a loop. */
	for (unsigned int i = 0;; i++)
		usleep(50 + i % 47);
}
