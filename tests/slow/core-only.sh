#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# With kernel-config-core.fragment there are the control files, and none of the
# names that a vendor's module may have.

export FLAVOR=plain FRAGMENT=kernel-config-core.fragment
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

has_only_the_core() {
	local output

	output=$("$lab/boot" 'set -e; cd /sys/kernel/tracing/perf_trace_counters
		echo R8 >counters; echo hello >marker; echo 1 >flush
		cat counters; grep -c state=off status
		ls ../events /sys/module | grep -E "perf_trace|pmu_trace"')
	same "$(xargs <<<"$output")" 'r8 2 pmu_trace pmu_trace'
}

check 'the build has no warning of ours' builds_without_warning
check 'the core works alone' has_only_the_core
finish
