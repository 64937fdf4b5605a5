/* SPDX-License-Identifier: GPL-2.0 */
/* ctrtrace report: adds up a saved trace. */
#ifndef CTRTRACE_CMD_REPORT_H
#define CTRTRACE_CMD_REPORT_H

#include "cmd/options.h"

extern const struct command report_command;

#endif
