// SPDX-License-Identifier: GPL-2.0

#include <signal.h>
#include <time.h>

#include "capture/signals.h"

static const int held[] = { SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGCHLD, SIGWINCH };
static struct sigaction old_actions[ARRAY_SIZE(held)];
static sigset_t old_mask;

/* The handler runs only inside ppoll(). */
static int ending;
static bool ending_from_terminal;

static void on_signal(int number, siginfo_t *info, void *context)
{
	if (number == SIGCHLD || number == SIGWINCH)
		return;
	ending = number;
	/* Keys signal the whole foreground group, but a hang-up only the session's leader. */
	ending_from_terminal = info->si_code == SI_KERNEL && number != SIGHUP;
}

void hold_signals(void)
{
	struct sigaction action = { .sa_sigaction = on_signal, .sa_flags = SA_SIGINFO };
	sigset_t mask;

	sigemptyset(&mask);
	for (size_t i = 0; i < ARRAY_SIZE(held); i++)
		sigaddset(&mask, held[i]);
	sigprocmask(SIG_BLOCK, &mask, &old_mask);

	for (size_t i = 0; i < ARRAY_SIZE(held); i++) {
		sigaction(held[i], NULL, &old_actions[i]);
		/* nohup means it. A shell that ignores SIGINT for "&" does not. */
		if (held[i] != SIGHUP || old_actions[i].sa_handler != SIG_IGN)
			sigaction(held[i], &action, NULL);
	}
}

void restore_signals(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(held); i++)
		sigaction(held[i], &old_actions[i], NULL);
	sigprocmask(SIG_SETMASK, &old_mask, NULL);
}

int ending_signal(bool *from_terminal)
{
	if (from_terminal)
		*from_terminal = ending_from_terminal;
	return ending;
}

int status_of_signal(int number)
{
	return !number || number == SIGINT ? 0 : 128 + number;
}

int poll_with_signals(struct pollfd *input, u64 ns)
{
	struct timespec timeout = { ns / NSEC_PER_SEC, ns % NSEC_PER_SEC };
	sigset_t none;

	sigemptyset(&none);
	return ppoll(input, 1, &timeout, &none);
}
