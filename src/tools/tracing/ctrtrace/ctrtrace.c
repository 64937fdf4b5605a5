// SPDX-License-Identifier: GPL-2.0
/* ctrtrace: from a trace of PMU counts to which task or region is slow, and why. */

#include <stdio.h>

#include "options.h"

extern const struct command *__start_commands[] __weak, *__stop_commands[] __weak;

static int show_help(void)
{
	const struct command **command;

	puts("Counts cycles, instructions and misses for each task, from the kernel's\n"
	     "perf_trace_counters events.");
	for (command = __start_commands; command < __stop_commands; command++)
		printf("\nctrtrace %s %s\n    %s\n", (*command)->name, (*command)->usage,
		       (*command)->summary);
	puts("\n\"ctrtrace VERB --help\" lists a verb's options; ctrtrace(1) has the rest.");
	return 0;
}

int main(int argc, char **argv)
{
	static struct options options;

	if (argc < 2)
		die_of_usage("say what to do");
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help"))
		return show_help();

	for (const struct command **c = __start_commands; c < __stop_commands; c++) {
		if (!strcmp(argv[1], (*c)->name)) {
			parse_options(*c, argc - 1, argv + 1, &options);
			return (*c)->run(&options);
		}
	}
	die_of_usage("there is no verb '%s'", argv[1]);
}
