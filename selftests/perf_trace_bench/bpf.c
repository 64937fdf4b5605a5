// SPDX-License-Identifier: GPL-2.0
/*
 * A BPF program on the raw sched_switch tracepoint. It writes the task, the
 * time and the counters' totals straight into a ring buffer, leaves the
 * subtraction to the reader, and wakes nobody.
 */
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "../../../include/linux/filter.h"
#include "bench.h"

struct record {
	uint64_t pid_tgid;
	uint64_t time;
	int64_t counts[MAX_COUNTERS];	/* as many as there are; negative for an error */
};

struct program {
	struct bpf_insn insns[64];
	int length;
};

/* The ring, a map for each counter, the program and its link. */
static int fds[MAX_COUNTERS + 3];
static int nr_fds, nr_counters;

/* The reader's position; the writer's, and after its page the data, twice over. */
static unsigned long *consumer = MAP_FAILED, *producer = MAP_FAILED;

static size_t producer_bytes(void)
{
	return getpagesize() + 2 * buffer_bytes();
}

static int bpf(enum bpf_cmd command, union bpf_attr *attr)
{
	return syscall(__NR_bpf, command, attr, sizeof(*attr));
}

/* The kernel wants every unused byte zero, which an initializer does not promise. */
static union bpf_attr *blank_attr(void)
{
	static union bpf_attr attr;

	return memset(&attr, 0, sizeof(attr));
}

/* Returns a descriptor that stop() closes, or -1 after a remark(). */
static int create_object(const char *what, enum bpf_cmd command, union bpf_attr *attr)
{
	int fd = bpf(command, attr);

	if (fd < 0)
		remark("cannot create a BPF %s: %m", what);
	else
		fds[nr_fds++] = fd;
	return fd;
}

static int create_map(enum bpf_map_type type, int item_bytes, int entries)
{
	union bpf_attr *attr = blank_attr();

	attr->map_type = type;
	attr->key_size = item_bytes;
	attr->value_size = item_bytes;
	attr->max_entries = entries;
	return create_object("map", BPF_MAP_CREATE, attr);
}

static int create_counter_map(int index)
{
	int map = create_map(BPF_MAP_TYPE_PERF_EVENT_ARRAY, sizeof(int), settings.cpu + 1);
	int event = map < 0 ? -1 : open_counter(index, -1);
	union bpf_attr *attr = blank_attr();

	if (event < 0 || check_on_pmu(event))
		return -1;
	attr->map_fd = map;
	attr->key = (uintptr_t)&settings.cpu;
	attr->value = (uintptr_t)&event;
	if (!bpf(BPF_MAP_UPDATE_ELEM, attr))
		return map;
	remark("cannot put a counter into a BPF map: %m");
	return -1;
}

static void append(struct program *program, const struct bpf_insn *insns, size_t bytes)
{
	memcpy(&program->insns[program->length], insns, bytes);
	program->length += bytes / sizeof(*insns);
}

/* Leaves the record's address in R6. */
static void emit_begin(struct program *program, int ring)
{
	const struct bpf_insn insns[] = {
		BPF_LD_MAP_FD(BPF_REG_1, ring),
		BPF_MOV64_IMM(BPF_REG_2, offsetof(struct record, counts[nr_counters])),
		BPF_MOV64_IMM(BPF_REG_3, 0),
		BPF_EMIT_CALL(BPF_FUNC_ringbuf_reserve),
		BPF_JMP_IMM(BPF_JNE, BPF_REG_0, 0, 1),
		BPF_EXIT_INSN(),
		BPF_MOV64_REG(BPF_REG_6, BPF_REG_0),
		BPF_EMIT_CALL(BPF_FUNC_get_current_pid_tgid),
		BPF_STX_MEM(BPF_DW, BPF_REG_6, BPF_REG_0, offsetof(struct record, pid_tgid)),
		BPF_EMIT_CALL(BPF_FUNC_ktime_get_ns),
		BPF_STX_MEM(BPF_DW, BPF_REG_6, BPF_REG_0, offsetof(struct record, time)),
	};

	append(program, insns, sizeof(insns));
}

static void emit_read(struct program *program, int map, int index)
{
	const struct bpf_insn insns[] = {
		BPF_LD_MAP_FD(BPF_REG_1, map),
		BPF_MOV32_IMM(BPF_REG_2, (int)BPF_F_CURRENT_CPU),
		BPF_EMIT_CALL(BPF_FUNC_perf_event_read),
		BPF_STX_MEM(BPF_DW, BPF_REG_6, BPF_REG_0, offsetof(struct record, counts[index])),
	};

	append(program, insns, sizeof(insns));
}

static void emit_end(struct program *program)
{
	const struct bpf_insn insns[] = {
		BPF_MOV64_REG(BPF_REG_1, BPF_REG_6),
		BPF_MOV64_IMM(BPF_REG_2, BPF_RB_NO_WAKEUP),
		BPF_EMIT_CALL(BPF_FUNC_ringbuf_submit),
		BPF_MOV64_IMM(BPF_REG_0, 0),
		BPF_EXIT_INSN(),
	};

	append(program, insns, sizeof(insns));
}

static int load_program(int ring)
{
	struct program program = {};
	union bpf_attr *attr;

	emit_begin(&program, ring);
	for (int i = 0; i < nr_counters; i++) {
		int map = create_counter_map(i);

		if (map < 0)
			return -1;
		emit_read(&program, map, i);
	}
	emit_end(&program);

	attr = blank_attr();
	attr->prog_type = BPF_PROG_TYPE_RAW_TRACEPOINT;
	attr->insns = (uintptr_t)program.insns;
	attr->insn_cnt = program.length;
	attr->license = (uintptr_t)"GPL";
	return create_object("program", BPF_PROG_LOAD, attr);
}

/* The interpreter would be no fair peer. */
static int check_compiled(int program)
{
	union bpf_attr *attr = blank_attr();
	struct bpf_prog_info info = {};

	attr->info.bpf_fd = program;
	attr->info.info_len = sizeof(info);
	attr->info.info = (uintptr_t)&info;
	if (bpf(BPF_OBJ_GET_INFO_BY_FD, attr) || !info.jited_prog_len)
		return unavailable("the BPF JIT is off; see net.core.bpf_jit_enable");
	return 0;
}

static int map_ring(int ring)
{
	consumer = mmap(NULL, getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED, ring, 0);
	producer = mmap(NULL, producer_bytes(), PROT_READ, MAP_SHARED, ring, getpagesize());
	if (consumer == MAP_FAILED || producer == MAP_FAILED)
		return unavailable("cannot map BPF's ring buffer: %m");
	return 0;
}

static int attach(int program)
{
	union bpf_attr *attr = blank_attr();

	attr->raw_tracepoint.name = (uintptr_t)"sched_switch";
	attr->raw_tracepoint.prog_fd = program;
	return create_object("link", BPF_RAW_TRACEPOINT_OPEN, attr) < 0 ? UNAVAILABLE : 0;
}

static int start(const struct row *row)
{
	int ring = create_map(BPF_MAP_TYPE_RINGBUF, 0, buffer_bytes());
	int program;

	nr_counters = row->counters;
	program = ring < 0 ? -1 : load_program(ring);
	if (program < 0)
		return UNAVAILABLE;
	return check_compiled(program) ?: map_ring(ring) ?: attach(program);
}

static bool is_good(const struct record *record, uint32_t tgid)
{
	for (int i = 0; i < nr_counters; i++)
		if (record->counts[i] <= 0)
			return false;
	return record->pid_tgid >> 32 == tgid;
}

static long drain(void)
{
	unsigned long head = __atomic_load_n(producer, __ATOMIC_ACQUIRE), at = *consumer;
	pid_t tgid = getpid();
	long records = 0;

	while (at != head) {
		void *header = (void *)producer + getpagesize() + (at & (buffer_bytes() - 1));
		uint32_t length = __atomic_load_n((uint32_t *)header, __ATOMIC_ACQUIRE);

		/* Another CPU is still writing this one. */
		if (length & BPF_RINGBUF_BUSY_BIT)
			continue;
		records += is_good(header + BPF_RINGBUF_HDR_SZ, tgid);
		at += BPF_RINGBUF_HDR_SZ + length;
	}
	__atomic_store_n(consumer, at, __ATOMIC_RELEASE);
	return records;
}

static void stop(void)
{
	if (consumer != MAP_FAILED)
		munmap(consumer, getpagesize());
	if (producer != MAP_FAILED)
		munmap(producer, producer_bytes());
	consumer = MAP_FAILED;
	producer = MAP_FAILED;
	while (nr_fds)
		close(fds[--nr_fds]);
	close_events();
}

const struct recorder bpf_ringbuf = { start, drain, stop };
