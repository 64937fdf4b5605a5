// SPDX-License-Identifier: GPL-2.0
/* A BPF raw tracepoint listens, but claims no counter. */
#include <linux/bpf.h>
#include <sys/syscall.h>

#include "lib/harness.h"

#define ADDRESS(pointer) ((__u64)(unsigned long)(pointer))

/* The kernel wants every unused byte of the attribute to be 0. */
static union bpf_attr attr;

static int bpf(enum bpf_cmd command)
{
	int result = syscall(__NR_bpf, command, &attr, sizeof(attr));

	memset(&attr, 0, sizeof(attr));
	return result;
}

static int new_tally(void)
{
	attr.map_type = BPF_MAP_TYPE_ARRAY;
	attr.key_size = sizeof(__u32);
	attr.value_size = sizeof(__s64);
	attr.max_entries = 1;
	return bpf(BPF_MAP_CREATE);
}

static __s64 read_tally(int tally)
{
	__u32 key = 0;
	__s64 value;

	attr.map_fd = tally;
	attr.key = ADDRESS(&key);
	attr.value = ADDRESS(&value);
	if (bpf(BPF_MAP_LOOKUP_ELEM))
		die("cannot read the map: %s", strerror(errno));
	return value;
}

/* Loads a program that adds one to @tally. */
static int load_program(int tally)
{
	const struct bpf_insn program[] = {
		{ BPF_LD | BPF_DW | BPF_IMM, BPF_REG_1, BPF_PSEUDO_MAP_VALUE, 0, tally },
		{},
		{ BPF_LDX | BPF_DW | BPF_MEM, BPF_REG_0, BPF_REG_1, 0, 0 },
		{ BPF_ALU64 | BPF_ADD | BPF_K, BPF_REG_0, 0, 0, 1 },
		{ BPF_STX | BPF_DW | BPF_MEM, BPF_REG_1, BPF_REG_0, 0, 0 },
		{ BPF_ALU64 | BPF_MOV | BPF_K, BPF_REG_0, 0, 0, 0 },
		{ BPF_JMP | BPF_EXIT, 0, 0, 0, 0 },
	};

	attr.prog_type = BPF_PROG_TYPE_RAW_TRACEPOINT;
	attr.insns = ADDRESS(program);
	attr.insn_cnt = ARRAY_SIZE(program);
	attr.license = ADDRESS("GPL");
	return bpf(BPF_PROG_LOAD);
}

TEST(raw_tracepoint_sees_another_users_records)
{
	int tally = new_tally(), program = load_program(tally);
	struct instance *instance;

	if (tally < 0 || (program < 0 && errno == EINVAL))
		SKIP(return, "needs CONFIG_BPF_SYSCALL and CONFIG_BPF_EVENTS");
	ASSERT_GE(program, 0);
	attr.raw_tracepoint.name = ADDRESS(event_name(SLICE));
	attr.raw_tracepoint.prog_fd = program;
	ASSERT_GE(bpf(BPF_RAW_TRACEPOINT_OPEN), 0);

	take_home_cpu();
	switch_tasks(20);
	EXPECT_TRUE(tracer_is_off());
	EXPECT_EQ(0, read_tally(tally));

	instance = start_tracing("instructions", SLICES);
	switch_tasks(20);
	disable(instance, SLICES);
	EXPECT_GE(read_tally(tally), 20);
	EXPECT_TRUE(tracer_is_off());
}

int main(int argc, char **argv)
{
	suite_begin(NEEDS_USUAL | NEEDS_EVENTS);
	return test_harness_run(argc, argv);
}
