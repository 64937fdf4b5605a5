/* SPDX-License-Identifier: GPL-2.0 */
/* What a trace lacks. A figure that is short must never pass for a whole one. */
#ifndef CTRTRACE_MODEL_MISSING_H
#define CTRTRACE_MODEL_MISSING_H

#include "base/warnings.h"
#include "model/record.h"

/**
 * struct missing - all that is known to be missing; all zeros is nothing
 * @loss: the sum of the losses that the trace reports
 * @nr_gaps: slices that do not follow from the one before
 */
struct missing {
	struct loss_record loss;
	u64 nr_gaps;
};

void missing_add_loss(struct missing *missing, const struct loss_record *loss);
/* A loss of unknown size counts as one record. */
u64 missing_records(const struct missing *missing);
void missing_warn_of_loss(const struct missing *missing, struct warnings *warnings);
void missing_warn_of_gaps(const struct missing *missing, struct warnings *warnings);

#endif
