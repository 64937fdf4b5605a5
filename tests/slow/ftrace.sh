#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The kernel's own ftrace selftests for events and instances give the same
# results with the series as without it.

export FLAVOR=plain
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

mkdir "$scratch/layer"
cp -r "$("$lab/stock-tree")/tools/testing/selftests/ftrace" "$scratch/layer"

# run_ftracetest RESULTS yes|no: whether the kernel is to have our events.
run_ftracetest() {
	"$lab/boot" --with "$scratch/layer" --shift 3 --timeout 1500 '
		[ -d /sys/kernel/tracing/events/perf_trace_counters ] && echo ours: yes || echo ours: no
		cd /ftrace && sh ./ftracetest --ktap test.d/event test.d/instances; true' | tee "$scratch/out"
	grep -qx "ours: $2" "$scratch/out"
	grep -E '^(not )?ok ' "$scratch/out" >"$1"
}

without_series() {
	UPTO=0 run_ftracetest "$scratch/without" no
}

# Equal results show nothing if the tests that enable every event did not run.
results_mean_something() {
	grep -x 'ok [0-9]* event tracing - enable/disable with top level files' "$scratch/without"
	grep -x 'ok [0-9]* Test creation and deletion of trace instances while setting an event' "$scratch/without"
}

check 'they run with the series' run_ftracetest "$scratch/with" yes
check 'they run without it' without_series
check 'those that enable every event pass' results_mean_something
check 'the results are the same' diff "$scratch/without" "$scratch/with"
finish
