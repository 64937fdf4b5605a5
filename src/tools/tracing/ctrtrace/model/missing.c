// SPDX-License-Identifier: GPL-2.0

#include "model/missing.h"

void missing_add_loss(struct missing *missing, const struct loss_record *loss)
{
	missing->loss.count += loss->count;
	missing->loss.uncounted |= loss->uncounted;
	missing->loss.wrapped |= loss->wrapped;
}

u64 missing_records(const struct missing *missing)
{
	return missing->loss.count ?: missing->loss.uncounted || missing->loss.wrapped;
}

void missing_warn_of_loss(const struct missing *missing, struct warnings *warnings)
{
	const struct loss_record *loss = &missing->loss;
	u64 lost = missing_records(missing);

	if (!lost)
		return;
	warnings_add(warnings, "%s%s%llu record%s lost, so totals are too low; use a larger buffer",
		     loss->wrapped ? "the buffer wrapped: " : "",
		     loss->uncounted || !loss->count ? "at least " : "",
		     lost, lost == 1 ? " was" : "s were");
}

void missing_warn_of_gaps(const struct missing *missing, struct warnings *warnings)
{
	if (missing->nr_gaps)
		warnings_add(warnings,
			     "slices are missing in %llu place%s: the trace was filtered, paused or lost records",
			     missing->nr_gaps, plural(missing->nr_gaps));
}
