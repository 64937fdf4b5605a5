/* SPDX-License-Identifier: GPL-2.0 */
/* The one header that a test program needs. */
#ifndef SELFTESTS_HARNESS_H
#define SELFTESTS_HARNESS_H

#include "../../kselftest_harness.h"

#include <fcntl.h>
#include <sched.h>

#include "verify.h"

#endif
