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

runs_ctrtrace() {
	local tool

	tool=$("$lab/ctrtrace" guest)
	"$lab/boot" --with "$tool" 'set -e; cd /tmp
		ctrtrace stat -- seq 100 | grep -w seq
		ctrtrace top -i 0.1 -d 0.1 | grep -w ctrtrace
		ctrtrace record -- seq 100; ctrtrace report trace.dat | grep -w seq'
}

check 'the build has no warning of ours' builds_without_warning
check 'the core works alone' has_only_the_core
check 'stat, top and record work there' runs_ctrtrace
finish
