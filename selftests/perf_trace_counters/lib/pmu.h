/* SPDX-License-Identifier: GPL-2.0 */
/* The machine as sysfs and perf show it, with no help from the tracer. */
#ifndef SELFTESTS_PMU_H
#define SELFTESTS_PMU_H

#include <linux/perf_event.h>

#include "suite.h"

/* A set of CPUs is a __u64; the tests leave any further CPUs alone. */
#define MAX_CPUS 64
#define CPU_BIT(cpu) (1ULL << (cpu))

int next_cpu(__u64 cpus, int after);

#define first_cpu(cpus) next_cpu(cpus, -1)
#define last_cpu(cpus) (63 - __builtin_clzll(cpus))
#define for_each_cpu(cpu, cpus) \
	for (bool begun = false; step_cpu(&(cpu), cpus, begun); begun = true)

static inline bool step_cpu(int *cpu, __u64 cpus, bool begun)
{
	*cpu = next_cpu(cpus, begun ? *cpu : -1);
	return *cpu < MAX_CPUS;
}

/* @which is "online", "present" or "possible". */
__u64 listed_cpus(const char *which);
__u64 online_cpus(void);
/* Those that are online and have a PMU. */
__u64 counting_cpus(void);
/* Where a test runs unless it has reason to move. */
int home_cpu(void);
/*
 * The present CPUs, other than home_cpu(), that a test may take offline. There
 * are none without PTC_HOTPLUG: some firmware cannot bring a CPU back.
 */
__u64 removable_cpus(void);
void set_online(int cpu, bool online);

struct pmu {
	char *name;
	char *directory;
	__u64 cpus;
};

/* The CPUs' PMUs; the entry after the last has no name. */
const struct pmu *all_pmus(void);
const struct pmu *pmu_of(int cpu);
bool is_pmuv3(const struct pmu *pmu);

/* Event numbers that the architecture fixes. */
#define SW_INCR		0x00
#define INST_RETIRED	0x08
#define CPU_CYCLES	0x11

enum counter_flags {
	PINNED = 1,
	USER_ONLY = 2,
	KERNEL_ONLY = 4,
	DISABLED = 8,
};

struct perf_event_attr counter_attr(__u32 type, __u64 config, enum counter_flags flags);
/* Returns a descriptor, or a negative errno. */
int try_perf_open(struct perf_event_attr *attr, pid_t pid, int cpu);
int perf_open(struct perf_event_attr *attr, pid_t pid, int cpu);

/* These count every task on @cpu. */
int open_event(int cpu, int number, enum counter_flags flags);
int open_cycles(int cpu, enum counter_flags flags);
void enable_counter(int fd);
__s64 read_counter(int fd);
/* False for a pinned counter that perf has no room for. */
bool counter_is_alive(int fd);

#define MAX_COUNTERS 34

struct hog {
	int count;
	int fds[MAX_COUNTERS];
};

/* Pins all but @spare of the free counters that can count instructions. */
struct hog fill_pmu(int cpu, int spare);
void release_hog(struct hog *hog);
/* The same, but with a counter left for cycles besides. */
struct hog fill_pmu_but_cycles(int cpu, int spare);
/* How many could count instructions while cycles are counted too. */
int free_event_counters(int cpu);
/* Whether the fixed instruction counter of FEAT_PMUv3_ICNTR is there, and free. */
bool has_instruction_counter(int cpu);
bool has_room_for_cycles(int cpu);
/* Over all CPUs, and with the cycle counters. */
int free_counters(void);
/*
 * How many events of any kind, up to six, fit beside cycles on every CPU. The
 * first call finds out, and suite_begin() makes it before any test counts.
 */
int max_columns(void);
bool has_overflow_interrupt(int cpu);

#endif
