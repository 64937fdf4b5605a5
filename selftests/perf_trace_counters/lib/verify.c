// SPDX-License-Identifier: GPL-2.0
#include "verify.h"

/* No core retires more than this in a nanosecond, or ticks faster. */
#define MAX_EVENTS_PER_NS	50
#define MAX_CYCLES_PER_NS	6

bool is_checkpoint(const struct record *record)
{
	return record->kind == SLICE && record->old_pid == record->new_pid;
}

struct sum sum_slices(const struct trace *trace, pid_t task, int cpu)
{
	const struct record *slice;
	struct sum sum = {};
	int column;

	for_each_of_kind(slice, trace, SLICE) {
		if ((task != ANY && slice->old_pid != task) || (cpu != ANY && slice->cpu != cpu))
			continue;
		for (column = 0; column < NR_COLUMNS; column++)
			sum.column[column] += slice->column[column];
		sum.ns += slice->ns;
		sum.always = sum.slices++ ? sum.always & slice->counted : slice->counted;
		sum.ever |= slice->counted;
		sum.cpus |= CPU_BIT(slice->cpu);
		sum.switches += !is_checkpoint(slice);
	}
	return sum;
}

struct trace *between(const struct trace *trace, const struct record *first,
		      const struct record *last)
{
	struct trace *part = calloc(1, sizeof(*part));

	if (!part)
		die("out of memory");
	part->records = trace->records + (first - trace->records) + 1;
	part->count = last - first;
	return part;
}

static struct trace *between_own(const struct trace *trace, pid_t task, enum kind kind)
{
	const struct record *record, *first = NULL, *last = NULL;

	for_each_of_kind(record, trace, kind) {
		if (kind == SLICE ? record->old_pid == task && is_checkpoint(record) :
				    record->writer == task) {
			first = first ?: record;
			last = record;
		}
	}
	if (first == last)
		die("task %d has fewer than two %s among %d records", task,
		    kind == SLICE ? "checkpoints" : "markers", trace->count);
	return between(trace, first, last);
}

struct trace *between_flushes(const struct trace *trace, pid_t task)
{
	return between_own(trace, task, SLICE);
}

struct trace *between_markers(const struct trace *trace, pid_t task)
{
	return between_own(trace, task, MARKER);
}

struct sum flushed_sum(const struct trace *trace, pid_t task)
{
	return sum_slices(between_flushes(trace, task), task, ANY);
}

struct sum marked_sum(const struct trace *trace, pid_t task)
{
	return sum_slices(between_markers(trace, task), task, ANY);
}

int count_records(const struct trace *trace, enum kind kind, int cpu)
{
	const struct record *record;
	int count = 0;

	for_each_of_kind(record, trace, kind)
		count += cpu == ANY || record->cpu == cpu;
	return count;
}

const struct record *last_record(const struct trace *trace, enum kind kind, int cpu)
{
	const struct record *record, *last = NULL;

	for_each_of_kind(record, trace, kind)
		if (cpu == ANY || record->cpu == cpu)
			last = record;
	if (!last)
		die("no %s record from CPU %d", event_name(kind), cpu);
	return last;
}

static bool near(__s64 got, __s64 expected, __s64 margin)
{
	if (llabs(got - expected) <= margin)
		return true;
	note("counted %lld, which is %+lld from %lld", got, got - expected, expected);
	return false;
}

bool instructions_match(__s64 got, __s64 expected)
{
	if (!emulated())
		return near(got, expected, expected / 100 + 2000);
	/* QEMU adds to each CPU's count what the others ran meanwhile. */
	return (got > expected && !exact()) || near(got, expected, 0);
}

bool shows_loop(struct sum sum, int column, unsigned long loops)
{
	if (sum.always & column_bit(column))
		return instructions_match(sum.column[column], step_instructions(loops));
	note("%s was not counted in all of %d slices", column_name(column), sum.slices);
	return false;
}

bool within_percent(__s64 got, __s64 expected, int percent)
{
	return near(got, expected, expected * percent / 100);
}

/*
 * The clock and the counters are not read at one instant. QEMU may even run
 * its other CPUs in between, for a tick or so each.
 */
static __s64 clock_skew(void)
{
	return emulated() && !exact() ? 20 * MSEC : MSEC / 5;
}

static bool fits(const __s64 *columns, __s64 ns)
{
	bool one_per_ns = emulated();
	int column;

	for (column = 0; column < NR_COLUMNS; column++) {
		int rate = column == CCTR ? MAX_CYCLES_PER_NS : MAX_EVENTS_PER_NS;

		if (columns[column] > ns * (one_per_ns ? 1 : rate))
			return false;
	}
	return true;
}

static const char *fault_in(const struct record *slice, __s64 skew)
{
	int column;

	if (slice->prev_pid != slice->old_pid || slice->cyc != slice->column[CCTR])
		return "prev_pid or cyc differs from its twin";
	if (slice->counted & ~(CCTR_BIT | ((1 << NR_CTRS) - 1)))
		return "counted has a stray bit";
	for (column = 0; column < NR_COLUMNS; column++)
		if (slice->column[column] && !(slice->counted & column_bit(column)))
			return "a column that was not counted is not 0";
	if (!fits(slice->column, slice->ns + skew))
		return "more was counted than its length allows";
	return NULL;
}

static bool reject(const struct record *slice, const char *fault)
{
	const __s64 *column = slice->column;

	note("CPU %d at %lld ns, %d to %d: %s", slice->cpu, slice->time,
	     slice->old_pid, slice->new_pid, fault);
	note("  ns=%lld counted=%#llx cctr=%lld ctr=%lld,%lld,%lld,%lld,%lld,%lld",
	     slice->ns, slice->counted, column[CCTR],
	     column[0], column[1], column[2], column[3], column[4], column[5]);
	return false;
}

bool slices_are_sound(const struct trace *trace)
{
	const struct record *slice;
	__s64 skew = clock_skew();

	for_each_of_kind(slice, trace, SLICE)
		if (fault_in(slice, skew))
			return reject(slice, fault_in(slice, skew));
	return true;
}

/* The skew does not add up, so a sum shows what single slices can hide. */
static bool sums_are_sound(const struct trace *trace)
{
	__u64 cpus = sum_slices(trace, ANY, ANY).cpus;
	int cpu;

	for_each_cpu(cpu, cpus) {
		struct sum sum = sum_slices(trace, ANY, cpu);

		if (!fits(sum.column, sum.ns + clock_skew())) {
			note("CPU %d counted too much in %lld ns: cctr=%lld ctr0=%lld",
			     cpu, sum.ns, sum.column[CCTR], sum.column[0]);
			return false;
		}
	}
	return true;
}

bool trace_is_whole(const struct trace *trace)
{
	const struct record *slice, *last[MAX_CPUS] = {};

	if (trace->wrapped || !count_records(trace, SLICE, ANY)) {
		note("the trace has wrapped, or has no slices");
		return false;
	}
	for_each_of_kind(slice, trace, SLICE) {
		if (last[slice->cpu] && last[slice->cpu]->new_pid != slice->old_pid)
			return reject(slice, "the slice before this one is missing");
		last[slice->cpu] = slice;
	}
	return slices_are_sound(trace) && sums_are_sound(trace);
}

static bool counted_all(struct sum sum, __s64 columns)
{
	int column;

	for (column = 0; column < NR_COLUMNS; column++)
		if ((columns & column_bit(column)) && !sum.column[column])
			return false;
	return sum.always == columns && sum.ever == columns;
}

bool cpus_count(struct instance *instance, __u64 cpus, __s64 columns)
{
	struct trace *trace;
	int cpu;

	/* Leave out the slices that began before the call. */
	flush();
	if (!slices_are_sound(take_records(instance)))
		return false;
	visit(cpus);
	flush();
	trace = take_records(instance);
	for_each_cpu(cpu, cpus) {
		struct sum sum = sum_slices(trace, getpid(), cpu);

		if (!counted_all(sum, columns)) {
			note("CPU %d should count %#llx; %d slices have %#llx to %#llx, cctr=%lld",
			     cpu, columns, sum.slices, sum.always, sum.ever, sum.column[CCTR]);
			return false;
		}
	}
	return slices_are_sound(trace);
}
