// SPDX-License-Identifier: GPL-2.0
/* The file "log_functions": exact counts at a function, in the chosen processes alone. */
#include "lib/harness.h"
#include "lib/probes.h"

#define SKIP_WITHOUT_PROBES(statement) do {					\
	if (!has_probes())							\
		SKIP(statement, "needs arm64 and CONFIG_UPROBE_EVENTS");	\
} while (0)

/* The kinds of a task's entries, as digits. */
static char *kinds_of(const struct trace *trace, pid_t task)
{
	const struct entry *entry;
	char *kinds = "";

	for_each_entry(entry, trace)
		if (entry->type == PMU_LOG_FUNCTION && entry->task.pid == task)
			kinds = text("%s%d", kinds, entry->kind);
	return kinds;
}

static __u32 first_instruction(void)
{
	return __atomic_load_n((const __u32 *)counted, __ATOMIC_RELAXED);
}

TEST(call_is_exact_under_preemption)
{
	unsigned long loops = loops_for(20 * MSEC);
	const struct entry *entry, *call = NULL;
	int switches = 0, returns = 0;
	struct instance *instance;
	__s64 instructions = 0;
	struct trace *trace;
	pid_t task;

	SKIP_WITHOUT_PROBES(return);
	instance = start_log("default");
	probe_counted(open_probes());
	task = spawn(counted, loops);
	storm(task);

	trace = take_records(instance);
	for_each_entry(entry, trace) {
		if (entry->task.pid != task)
			continue;
		if (call && !returns) {
			instructions += entry->column[0];
			switches += entry->type == PMU_LOG_SWITCH;
		}
		if (entry->type != PMU_LOG_FUNCTION)
			continue;
		EXPECT_STREQ("counted", entry->string);
		call = call ?: entry;
		returns += entry->kind == PMU_LOG_FUNCTION_RETURN;
		EXPECT_EQ(call->stack, entry->stack);
	}
	EXPECT_STREQ("01", kinds_of(trace, task));
	EXPECT_GT(switches, 10);
	EXPECT_TRUE(instructions_match(instructions, counted_instructions(loops)));
}

TEST(jump_is_followed_to_a_probed_caller)
{
	struct instance *instance;
	int fd;

	SKIP_WITHOUT_PROBES(return);
	instance = start_log("switch");
	fd = open_probes();
	add_probe(fd, "jump", forwarder_jump, "forwarder");
	add_probe(fd, "call", forwarder_jump, "forwarder");
	caller(1);
	EXPECT_STREQ("02", kinds_of(take_records(instance), getpid()));

	add_probe(fd, "caller", caller_site, "forwarder");
	add_probe(fd, "frame", counted, "counted");
	caller(1);
	EXPECT_STREQ("0543", kinds_of(take_records(instance), getpid()));
}

static void stop_and_check(unsigned long own_instruction)
{
	raise(SIGSTOP);
	counted(1);
	if (first_instruction() != own_instruction)
		die("a process that was not chosen has a probe");
}

TEST(only_the_chosen_and_only_while_open)
{
	struct instance *instance;
	pid_t older, younger;
	struct trace *trace;
	__u32 own;
	int fd;

	SKIP_WITHOUT_PROBES(return);
	own = first_instruction();
	instance = start_log("switch");
	older = spawn(stop_and_check, own);
	waitpid(older, NULL, WUNTRACED);
	fd = open_probes();
	probe_counted(fd);
	EXPECT_NE(own, first_instruction());
	younger = spawn(counted, 1);
	join(younger);
	kill(older, SIGCONT);
	join(older);

	close(fd);
	EXPECT_EQ(own, first_instruction());
	counted(1);
	trace = take_records(instance);
	EXPECT_STREQ("01", kinds_of(trace, younger));
	EXPECT_STREQ("", kinds_of(trace, older));
	EXPECT_STREQ("", kinds_of(trace, getpid()));
}

static int error_of(int fd, const char *command)
{
	return write(fd, command, strlen(command)) < 0 ? errno : 0;
}

TEST(bad_commands_are_refused)
{
	int program = open_file("/proc/self/exe", O_RDONLY), fd;

	SKIP_WITHOUT_PROBES(return);
	fd = open_probes();
	EXPECT_EQ(EBUSY, try_write(control_file("log_functions"), "process all"));
	EXPECT_EQ(EINVAL, error_of(fd, "call"));
	EXPECT_EQ(EINVAL, error_of(fd, text("leap %d 0 name", program)));
	EXPECT_EQ(EINVAL, error_of(fd, text("call %d 0", program)));
	EXPECT_EQ(EINVAL, error_of(fd, text("call %d -4 name", program)));
	EXPECT_EQ(EINVAL, error_of(fd, text("call %d 0x7000000000 name", program)));
	EXPECT_EQ(EINVAL, error_of(fd, text("call %d 0 name", open_file("/", O_RDONLY))));
	EXPECT_EQ(EBADF, error_of(fd, "call 999 0 name"));
	EXPECT_EQ(ENAMETOOLONG, error_of(fd, text("call %d 0 %0256d", program, 0)));
	EXPECT_EQ(ESRCH, error_of(fd, "process 99999999"));
}

int main(int argc, char **argv)
{
	suite_begin(NEEDS_USUAL);
	return test_harness_run(argc, argv);
}
