// SPDX-License-Identifier: GPL-2.0
/*
 * What perf_trace_counters adds to a context switch, beside the other ways to
 * record one. Threads on one CPU pass a byte through pipes, first with nothing
 * on and then under a recorder, which must show a record for every switch.
 *
 * Figures are nanoseconds. Under QEMU's "-icount shift=0" a nanosecond is one
 * instruction, and they are called that.
 */
#include <err.h>
#include <fnmatch.h>
#include <getopt.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "bench.h"

#define EXIT_USAGE	2

struct settings settings;
sig_atomic_t stop_signal;

static void exit_with_usage(FILE *out, int status)
{
	fputs("usage: perf_trace_bench [OPTION]... [ROW]...\n\n"
	      "  -c, --cpu N       the CPU to run on; 0 by default\n"
	      "  -n, --switches N  switches or writes in a round; 20000, or 2000 under -icount\n"
	      "  -r, --rounds N    a figure is the median of N rounds; 9, or 3 under -icount\n"
	      "  -h, --help\n\n"
	      "Run it as root. The status is 1 if a recorder missed something, and otherwise\n"
	      "4 if one was not available. A ROW may be a pattern, such as 'ours-*'; with\n"
	      "none, all of these are measured:\n\n", out);
	for (const struct row *row = rows; row->name; row++)
		fprintf(out, "  %-14s %s\n", row->name, row->title);
	exit(status);
}

static int parse_number(const char *option, int min, int max)
{
	char *end;
	long number = strtol(optarg, &end, 10);

	if (end == optarg || *end || number < min || number > max)
		errx(EXIT_USAGE, "--%s takes a number from %d to %d", option, min, max);
	return number;
}

static void parse_options(int argc, char **argv)
{
	static const struct option options[] = {
		{ "cpu", required_argument, NULL, 'c' },
		{ "switches", required_argument, NULL, 'n' },
		{ "rounds", required_argument, NULL, 'r' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	int option;

	while ((option = getopt_long(argc, argv, "c:n:r:h", options, NULL)) != -1) {
		switch (option) {
		case 'c':
			settings.cpu = parse_number("cpu", 0, CPU_SETSIZE - 1);
			break;
		case 'n':
			settings.operations = parse_number("switches", 1000, 100000);
			break;
		case 'r':
			settings.rounds = parse_number("rounds", 1, MAX_ROUNDS);
			break;
		case 'h':
			exit_with_usage(stdout, EXIT_SUCCESS);
			break;
		default:
			exit_with_usage(stderr, EXIT_USAGE);
		}
	}
}

static void check_pattern(const char *pattern)
{
	for (const struct row *row = rows; row->name; row++)
		if (!fnmatch(pattern, row->name, 0))
			return;
	errx(EXIT_USAGE, "no row is called '%s'; --help lists them", pattern);
}

static bool is_chosen(const struct row *row, char **patterns)
{
	if (!*patterns)
		return true;
	for (; *patterns; patterns++)
		if (!fnmatch(*patterns, row->name, 0))
			return true;
	return false;
}

/* Under SCHED_FIFO no wakeup preempts, so every switch takes the same path. */
static void take_cpu(void)
{
	struct sched_param param = { .sched_priority = 1 };
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(settings.cpu, &cpus);
	if (sched_setaffinity(0, sizeof(cpus), &cpus))
		err(EXIT_FAILURE, "cannot run on CPU %d", settings.cpu);
	if (sched_setscheduler(0, SCHED_FIFO, &param))
		warn("figures will be noisy without SCHED_FIFO");
}

/* For the pipes of 1,000 tasks, and for BPF maps before Linux 5.11. */
static void raise_limits(void)
{
	struct rlimit files = { 4096, 4096 }, memory = { RLIM_INFINITY, RLIM_INFINITY };

	setrlimit(RLIMIT_NOFILE, &files);
	setrlimit(RLIMIT_MEMLOCK, &memory);
}

static void note_signal(int number)
{
	stop_signal = number;
}

/* A signal ends the run after the present round, so that tracing is put back. */
static void defer_signals(void)
{
	static const int signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM };
	struct sigaction action = { .sa_handler = note_signal, .sa_flags = SA_RESTART };

	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		sigaction(signals[i], &action, NULL);
}

static void choose_lengths(void)
{
	settings.icount = clock_counts_instructions();
	if (!settings.operations)
		settings.operations = settings.icount ? 2000 : 20000;
	if (!settings.rounds)
		settings.rounds = settings.icount ? 3 : 9;
}

static int exit_status(void)
{
	int status = KSFT_PASS;

	for (const struct row *row = rows; row->name; row++) {
		if (row->trouble == FAILED)
			return KSFT_FAIL;
		if (row->trouble == UNAVAILABLE)
			status = KSFT_SKIP;
	}
	return status;
}

int main(int argc, char **argv)
{
	parse_options(argc, argv);
	for (int i = optind; i < argc; i++)
		check_pattern(argv[i]);

	setlinebuf(stdout);
	take_cpu();
	raise_limits();
	defer_signals();
	choose_lengths();

	print_heading();
	for (struct row *row = rows; row->name; row++) {
		if (!is_chosen(row, argv + optind))
			continue;
		run_row(row);
		if (stop_signal)
			return 128 + stop_signal;
		print_row(row);
	}
	print_ratios();
	return exit_status();
}
