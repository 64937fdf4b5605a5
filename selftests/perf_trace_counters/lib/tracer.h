/* SPDX-License-Identifier: GPL-2.0 */
/* The tracer's control files. */
#ifndef SELFTESTS_TRACER_H
#define SELFTESTS_TRACER_H

#include "suite.h"

#define DIRECT_PARAMETER	"/sys/module/pmu_trace/parameters/direct"
#define MODULE_CONTROLS		"/proc/perf_trace_counters"
#define OLD_ENABLE_FILE		DEBUGFS "/perf_debug_tp/enabled"
#define OLD_MARKER_FILE		DEBUGFS "/msm_perf/trace_marker"

/* Columns 0 to 5 are ctr0 to ctr5. */
#define NR_CTRS		6
#define CCTR		NR_CTRS
#define NR_COLUMNS	(NR_CTRS + 1)

#define CCTR_BIT	0x80000000LL

static inline __s64 column_bit(int column)
{
	return column == CCTR ? CCTR_BIT : 1 << column;
}

char *column_name(int column);

bool is_module(void);
/* Whether Qualcomm's events are there. If not, the log stands in for them. */
bool has_events(void);

char *control_file(const char *name);

int try_list(const char *list);
void set_list(const char *list);
char *current_list(void);
/* @count times @item, as a list. */
char *repeated(const char *item, int count);

/* Chooses how the next enabling reads counters. False if it cannot be so. */
bool choose_read(bool direct);

/* These stay open. */
int flush_fd(void);
int marker_fd(void);
/* The trace_marker of an instance of its own, so that the user's buffer gets nothing. */
int ftrace_marker_fd(void);
void flush(void);
void mark(const char *message);

struct status {
	char pmu[64];
	char event[128];
	char number[16];
	char read[16];
	char state[32];
};

struct status status_of(int cpu, int column);
char *state_of(int cpu, int column);
/* Every line of "status" says that nothing is in use. */
bool tracer_is_off(void);

char *error_log(void);
/* The tracer's newest entry, from its message on; NULL if the log is still @before. */
char *error_since(const char *before);

#endif
