// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <glob.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "pmu.h"
#include "tracer.h"

#define CPU_DIRECTORY "/sys/devices/system/cpu"

int next_cpu(__u64 cpus, int after)
{
	int cpu = after + 1;

	while (cpu < MAX_CPUS && !(cpus & CPU_BIT(cpu)))
		cpu++;
	return cpu;
}

static __u64 read_cpu_list(const char *path)
{
	char *rest = read_line(path);
	__u64 cpus = 0;
	int cpu, last;

	while (*rest) {
		cpu = strtol(rest, &rest, 10);
		last = *rest == '-' ? strtol(rest + 1, &rest, 10) : cpu;
		for (; cpu <= last && cpu < MAX_CPUS; cpu++)
			cpus |= CPU_BIT(cpu);
		if (*rest)
			rest++;
	}
	return cpus;
}

__u64 listed_cpus(const char *which)
{
	return read_cpu_list(text(CPU_DIRECTORY "/%s", which));
}

__u64 online_cpus(void)
{
	return listed_cpus("online");
}

__u64 counting_cpus(void)
{
	const struct pmu *pmu;
	__u64 cpus = 0;

	for (pmu = all_pmus(); pmu->name; pmu++)
		cpus |= pmu->cpus;
	return cpus & online_cpus();
}

int home_cpu(void)
{
	static int home = -1;

	if (home < 0)
		home = first_cpu(counting_cpus() ?: online_cpus());
	return home;
}

static char *online_file(int cpu)
{
	return text(CPU_DIRECTORY "/cpu%d/online", cpu);
}

__u64 removable_cpus(void)
{
	__u64 present = listed_cpus("present"), cpus = 0;
	int cpu;

	if (!asked("PTC_HOTPLUG"))
		return 0;
	for_each_cpu(cpu, present)
		if (cpu != home_cpu() && exists(online_file(cpu)))
			cpus |= CPU_BIT(cpu);
	return cpus;
}

void set_online(int cpu, bool online)
{
	change(online_file(cpu), online ? "1" : "0");
}

const struct pmu *all_pmus(void)
{
	static struct pmu pmus[MAX_CPUS + 1];
	glob_t found;
	size_t i;

	if (pmus[0].name || glob("/sys/bus/event_source/devices/armv[789]*/cpus", 0, NULL, &found))
		return pmus;
	for (i = 0; i < found.gl_pathc && i < MAX_CPUS; i++) {
		char *path = found.gl_pathv[i];

		pmus[i].cpus = read_cpu_list(path);
		*strrchr(path, '/') = '\0';
		pmus[i].directory = path;
		pmus[i].name = strrchr(path, '/') + 1;
	}
	return pmus;
}

const struct pmu *pmu_of(int cpu)
{
	const struct pmu *pmu;

	for (pmu = all_pmus(); pmu->name; pmu++)
		if (pmu->cpus & CPU_BIT(cpu))
			return pmu;
	return NULL;
}

bool is_pmuv3(const struct pmu *pmu)
{
	return strncmp(pmu->name, "armv7", 5);
}

struct perf_event_attr counter_attr(__u32 type, __u64 config, enum counter_flags flags)
{
	return (struct perf_event_attr) {
		.size = sizeof(struct perf_event_attr),
		.type = type,
		.config = config,
		.pinned = !!(flags & PINNED),
		.disabled = !!(flags & DISABLED),
		.exclude_kernel = !!(flags & USER_ONLY),
		.exclude_user = !!(flags & KERNEL_ONLY),
		.exclude_hv = !!(flags & (USER_ONLY | KERNEL_ONLY)),
	};
}

int try_perf_open(struct perf_event_attr *attr, pid_t pid, int cpu)
{
	int fd = syscall(__NR_perf_event_open, attr, pid, cpu, -1, 0);

	return fd < 0 ? -errno : fd;
}

int perf_open(struct perf_event_attr *attr, pid_t pid, int cpu)
{
	int fd = try_perf_open(attr, pid, cpu);

	if (fd < 0)
		die("perf refuses event %u:%#llx on CPU %d: %s",
		    attr->type, attr->config, cpu, strerror(-fd));
	return fd;
}

int open_event(int cpu, int number, enum counter_flags flags)
{
	struct perf_event_attr attr = counter_attr(PERF_TYPE_RAW, number, flags);

	return perf_open(&attr, -1, cpu);
}

int open_cycles(int cpu, enum counter_flags flags)
{
	struct perf_event_attr attr;

	attr = counter_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, flags);
	return perf_open(&attr, -1, cpu);
}

void enable_counter(int fd)
{
	if (ioctl(fd, PERF_EVENT_IOC_ENABLE, 0))
		die("cannot enable a perf counter: %s", strerror(errno));
}

__s64 read_counter(int fd)
{
	__s64 count;

	if (read(fd, &count, sizeof(count)) != sizeof(count))
		die("a perf counter has lost its place in the PMU");
	return count;
}

bool counter_is_alive(int fd)
{
	__u64 count;

	return read(fd, &count, sizeof(count)) == sizeof(count);
}

static struct hog fill_with(int cpu, int number, int spare)
{
	struct hog hog = {};
	int fd;

	do {
		fd = open_event(cpu, number, PINNED);
		hog.fds[hog.count++] = fd;
	} while (counter_is_alive(fd) && hog.count < MAX_COUNTERS);

	/* The last one did not fit. */
	for (spare++; spare && hog.count; spare--)
		close(hog.fds[--hog.count]);
	return hog;
}

struct hog fill_pmu(int cpu, int spare)
{
	return fill_with(cpu, INST_RETIRED, spare);
}

/* If the cycle counter is taken, cycles need one of the others. */
static struct hog fill_beside_cycles(int cpu, int number, int spare)
{
	int cycles = has_room_for_cycles(cpu) ? open_cycles(cpu, PINNED) :
						open_event(cpu, CPU_CYCLES, PINNED);
	struct hog hog = fill_with(cpu, number, spare);

	close(cycles);
	return hog;
}

struct hog fill_pmu_but_cycles(int cpu, int spare)
{
	return fill_beside_cycles(cpu, INST_RETIRED, spare);
}

void release_hog(struct hog *hog)
{
	while (hog->count)
		close(hog->fds[--hog->count]);
}

static int room_for(int cpu, int number)
{
	struct hog hog = fill_beside_cycles(cpu, number, 0);
	int count = hog.count;

	release_hog(&hog);
	return count;
}

int free_event_counters(int cpu)
{
	return room_for(cpu, INST_RETIRED);
}

bool has_instruction_counter(int cpu)
{
	return room_for(cpu, INST_RETIRED) > room_for(cpu, SW_INCR);
}

bool has_room_for_cycles(int cpu)
{
	int fd = open_cycles(cpu, PINNED);
	bool fits = counter_is_alive(fd);

	close(fd);
	return fits;
}

int free_counters(void)
{
	__u64 cpus = counting_cpus();
	int cpu, count = 0;

	for_each_cpu(cpu, cpus) {
		struct hog hog = fill_pmu(cpu, 0);

		count += hog.count + has_room_for_cycles(cpu);
		release_hog(&hog);
	}
	return count;
}

int max_columns(void)
{
	static int columns = -1;
	__u64 cpus = counting_cpus();
	int cpu;

	if (columns >= 0)
		return columns;
	columns = NR_CTRS;
	for_each_cpu(cpu, cpus) {
		int room = room_for(cpu, SW_INCR);

		if (room < columns)
			columns = room;
	}
	return columns;
}

bool has_overflow_interrupt(int cpu)
{
	struct perf_event_attr attr = counter_attr(PERF_TYPE_RAW, INST_RETIRED, DISABLED);
	int fd;

	attr.sample_period = 1000000;
	fd = try_perf_open(&attr, -1, cpu);
	if (fd >= 0)
		close(fd);
	return fd != -EOPNOTSUPP;
}
