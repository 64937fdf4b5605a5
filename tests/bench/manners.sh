#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The benchmark owns up to what it could not measure, and leaves tracing as it
# found it. Nothing here judges a figure.

# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# Each run leaves NAME.log, with its status last, and NAME.state.
read -r -d '' job <<'END' || true
cd /sys/kernel/tracing
bench='/selftests/perf_trace_bench/perf_trace_bench -n 1000'
state() {
	cat perf_trace_counters/counters perf_trace_counters/log_sources
	cat options/record-cmd tracing_on set_event
	sed 's/^.*\] //' trace
	# The size that the next tracer gets. Its first use rounds it up to whole pages.
	awk '{ print int($NF / 100) * 100, "KiB or so" }' buffer_size_kb
	grep -c state=counting perf_trace_counters/status
	ls instances
}
ended() {
	echo "status $?" >>/out/$1.log
	state >/out/$1.state
}
await_instance() {
	until [ -d instances/perf_trace_bench-$! ]; do usleep 1000; done
}

echo r11:k,instructions:u >perf_trace_counters/counters
echo 0 >options/record-cmd
echo 'a line of the user' >trace_marker
state >/out/first.state

# What the row before has left to free can outweigh the log in any one round.
$bench -r 3 ours-2 perf-tp-2 marker-7 log-2 log-atrace >/out/whole.log 2>&1
ended whole

$bench -r 3 ours-2 >/out/killed.log 2>&1 &
await_instance
kill $!
wait $!
ended killed

$bench -r 3 ours-2 >/out/lossy.log 2>&1 &
await_instance
echo 0 >instances/perf_trace_bench-$!/tracing_on
wait $!
ended lossy

echo 1 >events/perf_trace_counters/perf_trace_user/enable
$bench -r 1 ours-2 >/out/busy.log 2>&1
status=$?
echo 0 >events/perf_trace_counters/perf_trace_user/enable
(exit $status)
ended busy

$bench ours-3 >/out/unknown.log 2>&1
ended unknown

/interrupt &
for run in $(seq 30); do $bench -r 1 trace-marker; done >/out/interrupted.log 2>&1
kill $!
END

# ends RUN STATUS PATTERN...
ends() {
	local pattern

	cat "$scratch/out/$1.log"
	same "$(tail -n 1 "$scratch/out/$1.log")" "status $2"
	for pattern in "${@:3}"; do
		grep -qE "$pattern" "$scratch/out/$1.log" || die "no '$pattern'"
	done
	diff -u "$scratch/out/first.state" "$scratch/out/$1.state"
}

knows_the_clock() {
	same "$(grep -c 'Costs are in emulated instructions' "$scratch/out/interrupted.log")" 30
}

layer=$("$lab/selftests" perf_trace_bench)
build_for_guest "$scratch/layer/interrupt" "$top/tests/bench/interrupt.c"
"$lab/boot" --with "$layer" --with "$scratch/layer" --out "$scratch/out" "$job"

check 'it measures the rows asked for' ends whole 0 'emulated instructions' \
	'^ours-2 .* \+[0-9]+$' '^marker-7 .* [0-9]+$' '^ours-2 +perf-tp-2 +[0-9]' \
	'^log-2 .* \+[0-9]+$' '^log-atrace .* \+[0-9]+$'
check 'a signal ends it cleanly' ends killed 143
check 'a recorder that misses switches fails' ends lossy 1 '^ours-2 .* FAILED: [0-9]+ good records of'
check 'counters that are in use are left alone' ends busy 4 '^ours-2 .* not available: .*counters: .*busy'
check 'an unknown row is refused' ends unknown 2 "no row is called 'ours-3'"
check 'interrupts do not hide that the clock counts instructions' knows_the_clock
finish
