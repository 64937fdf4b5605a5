/* SPDX-License-Identifier: GPL-2.0 */
/* ctrtrace record: saves a trace of a target. */
#ifndef CTRTRACE_CMD_RECORD_H
#define CTRTRACE_CMD_RECORD_H

#include "cmd/options.h"

/* The letters of the options that choose what is recorded. */
#define RECORD_OPTIONS	"eUpadb"

extern const struct command record_command;

#endif
