#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The kernel builds and boots after each patch that touches its code, on each
# architecture that the patch concerns.

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

# The GPU drivers and CoreSight are in no kernel that we boot for arm.
concerns() {
	local files

	files=$(touched_files "$1" | grep -vE '^(tools|Documentation)/') || return 1
	if [[ $1 == */[0-9][0-9][0-9][0-9]-arm-* ]]; then
		[ "$ARCH" = arm ] || grep -qvE '^(arch/arm/|drivers/perf/arm_v7)' <<<"$files"
	else
		[ "$ARCH" = arm64 ]
	fi
}

# Whatever events the series has so far are on while the guest works.
boots() {
	builds_without_warning
	# shellcheck disable=SC2016
	"$lab/boot" 'cd /sys/kernel/tracing
		for system in events/perf_trace_counters events/pmu_trace events/mali; do
			[ ! -d $system ] || echo 1 >$system/enable || exit
		done
		ls / | sort >/dev/null
		[ ! -d events/perf_trace_counters ] || grep -q CCNTR trace'
}

patches=("$top"/patches/*.patch)
for ARCH in arm64 arm; do
	for i in "${!patches[@]}"; do
		export UPTO=$((i + 1))
		! concerns "${patches[i]}" || check "$ARCH ${patches[i]##*/}" boots
	done
done
finish
