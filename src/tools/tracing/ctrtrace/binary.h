/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CTRTRACE_BINARY_H
#define CTRTRACE_BINARY_H

#include <event-parse.h>

#include "record.h"

/* Knows where the fields are in one kernel's records. */
struct decoder;

struct decoder *decoder_create(struct tep_handle *tep);
/* Returns false for an event that is not ours. @record points into @raw. */
bool decode(struct decoder *decoder, const struct tep_record *raw, struct record *record);
/* Returns false if no records were lost just before @raw. */
bool decode_loss(const struct tep_record *raw, struct record *record);
/* The records of our events that were too short for their fields. */
u64 decoder_nr_damaged(const struct decoder *decoder);

#endif
