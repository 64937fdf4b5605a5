// SPDX-License-Identifier: GPL-2.0

#include <stdint.h>

#include "base/alloc.h"
#include "model/regions.h"
#include "view/by-region.h"
#include "view/counts.h"
#include "view/histogram.h"

/* A thread only may have run in these gaps: a pid filter leaves them round all its slices. */
#define DOUBTFUL_GAPS	(GAP_BREAK | GAP_UNCOUNTED)

/* All passes through the regions of one name, on any thread. */
struct total {
	struct counts counts;
	const struct text *name;
	u64 nr;
	u64 wall_ns;
	bool lacks_passes;
	u64 provisional_begin;		/* the span of the passes that are provisional */
	u64 provisional_end;
	struct histogram *histograms;	/* by column */
	int nr_histograms;
};

struct region_view {
	struct regions regions;
	struct map totals;
	const char *sort;
};

static struct histogram *histogram_of(struct total *total, int column)
{
	while (total->nr_histograms <= column) {
		total->histograms = grow(total->histograms, total->nr_histograms,
					 sizeof(*total->histograms));
		total->histograms[total->nr_histograms++] = (struct histogram){};
	}
	return &total->histograms[column];
}

static void note_provisional(struct total *total, const struct region *region)
{
	if (!total->provisional_end || region->begin < total->provisional_begin)
		total->provisional_begin = region->begin;
	if (region->end > total->provisional_end)
		total->provisional_end = region->end;
}

static void add_region(struct regions *regions, const struct region *region)
{
	struct region_view *view = container_of(regions, struct region_view, regions);
	struct total *total = map_get(&view->totals, (uintptr_t)region->name, 0, sizeof(*total));

	total->name = region->name;
	total->nr++;
	total->wall_ns += region->end - region->begin;
	counts_add(&total->counts, &region->counts);
	if (region->provisional)
		note_provisional(total, region);
	if (region->gaps & ~DOUBTFUL_GAPS)
		return;

	for (u32 left = region->counts.counted & ~region->counts.missed; left;) {
		int column = take_lowest_bit(&left);

		histogram_add(histogram_of(total, column), region->counts.value[column]);
	}
}

static struct cell get_name(const struct field *field, const void *row)
{
	return text_cell(*((const struct total *)row)->name);
}

static struct cell get_passes(const struct field *field, const void *row)
{
	const struct total *total = row;
	struct cell cell = number_cell(total->nr);

	cell.partial = total->lacks_passes;
	return cell;
}

static struct cell get_statistic(const struct field *field, const void *row)
{
	const struct total *total = row;
	const struct histogram *histogram;
	struct cell cell;

	if (field->index >= (size_t)total->nr_histograms || !total->histograms[field->index].nr ||
	    !(field->columns->proven & BIT(field->index)))
		return (struct cell){};

	histogram = &total->histograms[field->index];
	cell = number_cell(!strcmp(field->group, "min") ? histogram->min :
			   !strcmp(field->group, "max") ? histogram->max :
			   histogram_median(histogram));
	cell.partial = total->counts.lacking || histogram->nr < total->nr;
	return cell;
}

/* A table has room for the statistics of one column: the one that it is sorted by. */
static int cost_column(const struct columns *columns, const char *sort)
{
	if (!sort)
		return COLUMN_CYCLES;
	if (!strcasecmp(sort, "time") || !strcasecmp(sort, "time/ms"))
		return COLUMN_NS;
	if (strchr(sort, '.'))
		sort = strchr(sort, '.') + 1;
	for (int i = 0; i < columns->nr; i++)
		if (!strcasecmp(columns->at[i].name, sort))
			return i;
	return COLUMN_CYCLES;
}

static void add_statistics(struct table *table, const struct columns *columns, int cost)
{
	static const char * const groups[] = { "min", "median", "max" };

	for (size_t group = 0; group < ARRAY_SIZE(groups); group++) {
		for (int i = 0; i < columns->nr; i++) {
			table_add_field(table, (struct field){
				.group = groups[group], .key = columns->at[i].name,
				.flags = i == cost ? 0 : FIELD_DETAIL,
				.get = get_statistic, .columns = columns, .index = i,
			});
		}
	}
}

/* Whole passes may be in any gap, though that leaves the sums of the others right. */
static void mark_total(struct total *total, const struct missing *missing)
{
	if (missing_of_task(missing, 0, ANY_CPU, total->provisional_begin, total->provisional_end))
		total->counts.lacking = true;
	total->lacks_passes = total->counts.lacking ||
			      (missing_on_cpu(missing, ANY_CPU) & ~GAPS_OF_ONE_TASK);
}

static void tabulate(void *state, struct table *table)
{
	const struct region_view *view = state;
	const struct trace *trace = view->regions.trace;

	table_add_field(table, (struct field){
		.key = "region", .flags = FIELD_KEY, .get = get_name,
	});
	table_add_field(table, (struct field){ .key = "count", .get = get_passes });
	table_add_field(table, (struct field){
		.key = "wall_ns", .title = "wall", .flags = FIELD_TIME,
		.get = trace->in_ticks ? get_nothing : get_sum,
		.index = offsetof(struct total, wall_ns),
	});
	table_add_slices(table, &trace->columns);
	add_statistics(table, &trace->columns, cost_column(&trace->columns, view->sort));

	for (size_t i = 0; i < view->totals.nr; i++) {
		mark_total(view->totals.entries[i].value, &trace->missing);
		rows_add(&table->rows, view->totals.entries[i].value);
	}
}

static void *start(struct trace *trace, const struct view_options *options)
{
	struct region_view *view = zalloc(sizeof(*view));

	view->sort = options->sort;
	view->regions.closed = add_region;
	regions_start(&view->regions, trace);
	return view;
}

const struct view region_view = {
	.name = "region", .source = SOURCE_MARKERS, .start = start, .tabulate = tabulate,
};
