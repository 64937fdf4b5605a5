#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# stat on a machine with two clusters, and on one with no PMU.

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

in_guest clusters --board biglittle
little='"armv8_cortex_a53/r8/"'
check "a task's counts on each cluster" gave split "
	[.rows[] | select(.comm == \"sh\")] | group_by(.pid) | map(select(length == 2))[0] |
	map({(.cluster): .counts}) | add |
	.armv8_cortex_a53[$little] > 0 and .armv8_cortex_a57[$little] == null and .armv8_cortex_a57.instructions > 0"
check 'a column that one cluster lacks is marked as partial' gave whole \
	"any(.rows[]; .comm == \"sh\" and .partial == [$little] and .ipc > 0)"
check 'children are followed from CPU to CPU' gave forks 'comm("true").slices >= 40 and .lost == 0'

in_guest nopmu --board nopmu
check 'no PMU, with the default list' ended default 1 'has no PMU'
check 'no PMU, with a list' ended listed 1 'no PMU|No PMU'
finish
