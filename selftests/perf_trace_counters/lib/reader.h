/* SPDX-License-Identifier: GPL-2.0 */
/* Two ways to get records: a trace instance's ring buffer, and perf's. */
#ifndef SELFTESTS_READER_H
#define SELFTESTS_READER_H

#include "log.h"

enum events {
	SLICES = 1 << SLICE,
	MARKERS = 1 << MARKER,
	CFGS = 1 << CFG,
	LOGS = 1 << LOG,
};

/* From now on the log stands in for the other three events. */
void read_through_log(void);
/* The event that gives records of @kind. */
enum kind carrier(enum kind kind);

struct instance {
	char *directory;
	__u64 cpus;
	int pipes[MAX_CPUS];	/* each opened when first read */
	struct field commit, data;
	struct log_reader log;
};

/* Its clock is CLOCK_MONOTONIC. It is removed after the test. */
struct instance *new_instance(void);
/* False if the kernel's sub-buffers are always one page. */
bool set_subbuffer_kb(struct instance *instance, const char *size);
char *instance_file(const struct instance *instance, const char *name);
void instance_write(const struct instance *instance, const char *name, const char *value);

/* Returns 0 or an errno. */
int try_enable(const struct instance *instance, enum kind kind);
void enable(const struct instance *instance, enum events events);
void disable(const struct instance *instance, enum events events);
/* Sets the list, and enables @events in a new instance. */
struct instance *start_tracing(const char *list, enum events events);
/* Sets the sources, and logs user instructions in a new instance. Takes home_cpu(). */
struct instance *start_log(const char *sources);

/* Takes out the records so far, those of all CPUs in order of time. */
struct trace *take_records(struct instance *instance);
/* The same, without the batches that the log has yet to write. */
struct trace *take_written(struct instance *instance);

struct perf_reader {
	int fd;
	int cpu;
	bool has_log;
	struct perf_event_mmap_page *header;
};

struct perf_event_attr tracepoint_attr(enum kind kind);
struct perf_reader open_perf_reader(enum kind kind, int cpu);
struct trace *perf_records(const struct perf_reader *reader);

#endif
