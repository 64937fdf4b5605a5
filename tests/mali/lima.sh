#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# lima's events, against register models of a Mali-400 and a Mali-450.

# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=gpu.sh
. "$top/tests/mali/gpu.sh"

test_gpu mali400 uni events_test lima_test
test_gpu mali450 smp events_test lima_test
finish
