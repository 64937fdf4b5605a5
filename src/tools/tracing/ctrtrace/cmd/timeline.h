/* SPDX-License-Identifier: GPL-2.0 */
/* ctrtrace timeline: draws a saved trace. */
#ifndef CTRTRACE_CMD_TIMELINE_H
#define CTRTRACE_CMD_TIMELINE_H

#include "cmd/options.h"

extern const struct command timeline_command;

#endif
