#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# --from, --to and --pid, on made-up traces.

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=made-up.sh
. "$here/made-up.sh"
# shellcheck source=made-up-log.sh
. "$here/made-up-log.sh"

# Slice n of four ends n ms after the start, and has 10^n cycles.
in_text() {
	{
		line sh 1 1000 'cpu_idle: state=1'
		slice a 5 6 2000 10
		slice b 6 5 3000 100
		slice a 5 6 4000 1000
		slice b 6 5 5000 10000
	} | from_stdin '[.rows[].counts.cycles] == [1000, 100]' --from 1ms --to 3000us
	reports "$made" '[.rows[].counts.cycles] == [10]' --to 0.001s
	reports "$made" '[.rows[].counts.cycles] == [10100] and warns("may miss threads")' --pid 6
	reports "$made" '.rows == [] and warns("no task with the pid 9")' --pid 9
	ctrtrace timeline --from 2500000ns -o "$scratch/timeline.json" "$made"
	holds "$scratch/timeline.json" '[drawn("slice")[].args.cycles] == [1000, 10000]'
}

# shellcheck disable=SC2119 # it has no ordinary events
in_log() {
	make_log <<-EOF
		task 5 main; task 6 worker 5; task 7 other
		cpu 0 5; run 1000; switch 6; run 2000; switch 7; run 4000; switch 5; run 8000; switch 0
	EOF
	reports "$log" '[.rows[].counts.cycles] == [4000, 2000]' --from 1us --to 7us
	reports "$log" '[.rows[].counts.cycles] == [9000, 2000] and .warnings == []' --pid 5
	reports "$log" '[.rows[].comm] == ["other", "worker"]' --pid 6,7
}

regions() {
	local n

	for n in 1 2 3; do
		line ui 8 $((n * 1000)) "tracing_mark_write: B|7|frame"
		line other 9 $((n * 1000)) "tracing_mark_write: B|9|frame"
		line ui 8 $((n * 1010)) 'tracing_mark_write: E|7'
		line other 9 $((n * 1000 + 500)) 'tracing_mark_write: E|9'
	done | from_stdin 'region("frame") | [.count, .wall_ns] == [2, 50000]' --by region --pid 7 --from 5us
}

bad_times() {
	local time

	for time in 5 ms -1ms 1e3ms 1.2.3s 5m '' 99999999999s; do
		refuses 'is not a time' ctrtrace report --from "$time" "$made"
	done
	refuses 'later than --from' ctrtrace report --from 2s --to 1s "$made"
}

check 'slices in text' in_text
check 'the log' in_log
check "atrace's regions" regions
check 'bad times' bad_times
finish
