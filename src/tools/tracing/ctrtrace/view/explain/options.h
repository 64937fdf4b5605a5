/* SPDX-License-Identifier: GPL-2.0 */
/* What the user wants explained. */
#ifndef CTRTRACE_VIEW_EXPLAIN_OPTIONS_H
#define CTRTRACE_VIEW_EXPLAIN_OPTIONS_H

#include "base/util.h"

#define DEFAULT_SHOWN	10

/**
 * struct explain_options - from the command line
 * @shown: the most rows in a table; SIZE_MAX for all
 */
struct explain_options {
	size_t shown;
};

#endif
