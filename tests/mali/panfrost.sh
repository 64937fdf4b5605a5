#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# panfrost's events, against a register model of a Mali-T860.

# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=gpu.sh
. "$top/tests/mali/gpu.sh"

if [ "$KERNEL" = 6.1 ]; then
	skip panfrost 'the patch is left out on 6.1'
else
	test_gpu t860 events_test panfrost_test
	test_gpu_live t860
fi
finish
