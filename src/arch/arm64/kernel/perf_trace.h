/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Performance counters as trace events: what the perf_trace_*.c files share.
 * perf_trace_counters.c has the design.
 */
#ifndef _PERF_TRACE_H
#define _PERF_TRACE_H

#include <linux/bits.h>
#include <linux/fs.h>
#include <linux/percpu.h>
#include <linux/trace_events.h>

#include "perf_trace_list.h"
#include "perf_trace_pmu.h"

/* Columns 0 to 5 are ctr0 to ctr5. */
#define PTC_CYCLES	PTC_MAX_ITEMS
#define PTC_COLUMNS	(PTC_CYCLES + 1)
#define PTC_NO_COLUMN	(-1)

/* A column's bit in the events' "counted" field, and in every mask here. */
static inline u32 ptc_bit(unsigned int column)
{
	return BIT(column == PTC_CYCLES ? 31 : column);
}

/**
 * struct ptc_slice - what a CPU counted between two calls of close_slice()
 * @count:	for each column; 0 unless it is in @counted
 * @ns:		the slice's length
 * @counted:	the columns that were counted from its start to its end
 * @inst:	the first column with all instructions, or PTC_NO_COLUMN
 */
struct ptc_slice {
	u64 count[PTC_COLUMNS];
	u64 ns;
	u32 counted;
	int inst;
};

/**
 * struct ptc_cfg - what a CPU's columns mean
 * @number:	the PMU's event number for each column, or 0
 * @names:	the names of ctr0 onwards, joined by commas
 * @live:	the columns that are counting
 * @due_in:	how many slices may pass before this is recorded again
 */
struct ptc_cfg {
	u32 number[PTC_COLUMNS];
	const char *names;
	u32 live;
	unsigned int due_in;
};

#define PTC_CFG_PERIOD	256

enum ptc_state {
	PTC_OFF,
	PTC_COUNTING,
	PTC_OFFLINE,
	PTC_NO_PMU,
	PTC_UNSUPPORTED,
	PTC_OTHER_CLUSTER,
	PTC_NO_FREE_COUNTER,
	PTC_FAILED,
	PTC_LOST,
	PTC_UNUSED,
};

/**
 * struct ptc_counter - one column on one CPU
 * @event:	our pinned counter, if we hold one
 * @reading:	its value when the last slice closed
 * @carried:	add to @reading for the running total, which outlives a counter
 * @state:	how the claim went
 */
struct ptc_counter {
	struct perf_event *event;
	u64 reading;
	u64 carried;
	enum ptc_state state;
};

/**
 * struct ptc_cpu - one CPU's counters and its open slice
 * @slice:	the last slice to close
 * @slice_start: when the open one began
 * @direct:	the columns that may be read from their registers
 * @cfg:	what the columns mean
 * @counters:	one for each column
 * @list:	the list in force; NULL unless the CPU is online and tracing is on
 * @pmu:	the CPU's PMU, if @list is set and it has one
 *
 * Only the CPU itself changes this, and with interrupts off. That is all the
 * locking that the switch path needs.
 */
struct ptc_cpu {
	struct ptc_slice slice;
	u64 slice_start;
	u32 direct;
	struct ptc_cfg cfg;
	struct ptc_counter counters[PTC_COLUMNS];
	const struct ptc_list *list;
	struct arm_pmu *pmu;
};

DECLARE_PER_CPU_ALIGNED(struct ptc_cpu, ptc_cpus);

/* Gives the closing slice what @column has gained since its last reading. */
static __always_inline void ptc_advance(struct ptc_cpu *pc, unsigned int column, u64 reading)
{
	pc->slice.count[column] = reading - pc->counters[column].reading;
	pc->counters[column].reading = reading;
}

/* Starts @column again from @reading, which has nothing to do with the last. */
static inline void ptc_restart(struct ptc_cpu *pc, unsigned int column, u64 reading)
{
	struct ptc_counter *counter = &pc->counters[column];

	counter->carried += counter->reading - reading;
	counter->reading = reading;
	pc->slice.count[column] = 0;
}

static inline u64 ptc_total(const struct ptc_cpu *pc, unsigned int column)
{
	return pc->counters[column].reading + pc->counters[column].carried;
}

#define PTC_PASSIVE_NAME_SIZE	sizeof("r12345678:u")

/* One line of the status file. Only passive mode fills in @name. */
struct ptc_status {
	unsigned int column;
	enum ptc_state state;
	int number;
	bool direct;
	char name[PTC_PASSIVE_NAME_SIZE];
};

/* perf_trace_counters.c */
int ptc_attach_probe(void);
void ptc_detach_probe(void);
void ptc_checkpoint(void);
void ptc_flush(void);
int ptc_event_reg(struct trace_event_call *call, enum trace_reg type, void *data);
int ptc_perf_permission(struct perf_event *event);

/* perf_trace_claim.c */
extern const struct ptc_item ptc_cycles_item;
int ptc_claim_counters(const struct ptc_list *list, bool may_fail);
void ptc_release_counters(void);

/* perf_trace_control.c */
int ptc_get(void);
void ptc_put(void);
int ptc_set_list(char *text, size_t len);
const struct ptc_list *ptc_lock_list(void);
void ptc_unlock_list(void);

/* perf_trace_status.c */
int ptc_status_show(struct seq_file *m, void *unused);

/* perf_trace_files.c */
int ptc_open_stream(struct inode *inode, struct file *file);
void ptc_create_file(const char *name, umode_t mode, const struct file_operations *fops);
void ptc_create_control_files(void);

/* perf_trace_user.c */
extern const struct file_operations ptc_marker_fops;

#ifdef CONFIG_PERF_TRACE_COUNTERS_PASSIVE
void ptc_passive_prepare(struct arm_pmu *pmu);
void ptc_passive_read(struct ptc_cpu *pc);
void ptc_passive_status(struct ptc_cpu *pc, struct ptc_status *status);
#else
static inline void ptc_passive_prepare(struct arm_pmu *pmu) { }
static inline void ptc_passive_read(struct ptc_cpu *pc) { }
static inline void ptc_passive_status(struct ptc_cpu *pc, struct ptc_status *status) { }
#endif

#ifdef CONFIG_PERF_TRACE_COUNTERS_DIRECT
bool ptc_direct_usable(struct perf_event *event);
u32 ptc_direct_read(struct ptc_cpu *pc);
#else
static inline bool ptc_direct_usable(struct perf_event *event) { return false; }
static inline u32 ptc_direct_read(struct ptc_cpu *pc) { return 0; }
#endif

#endif /* _PERF_TRACE_H */
