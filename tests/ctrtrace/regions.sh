#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The region view's own counts, percentiles and splits, on made-up traces.

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=made-up.sh
. "$here/made-up.sh"

# plain PID MICROSECONDS TEXT
plain() {
	line "thread$1" "$1" "$2" "tracing_mark_write: $3"
}

# Five levels of "walk" round 15,000 cycles, with "leaf" at the bottom.
recursion() {
	local level

	marker 0 1 'B|walk'
	for level in 1 2 3 4; do
		marker $level 1000 'B|walk'
	done
	marker 5 1000 'B|leaf'
	marker 6 5000 E
	for level in 7 8 9 10 11; do
		marker $level 1000 E
	done
}

nests_in_itself() {
	recursion | from_stdin '(region("walk") | [.count, .counts.cycles, .own.cycles, .wall_ns, .slices] ==
		[5, 15000, 10000, 11000, 11]) and region("leaf").own.cycles == 5000' --by region
	# The outermost never ends, so the sum is the second level's.
	recursion | head -n -2 | from_stdin 'region("walk") | [.count, .counts.cycles] == [4, 13000]' --by region
}

# Pass n takes n microseconds.
percentiles() {
	local n

	for ((n = 1; n <= 200; n++)); do
		plain 7 $((n * 1000)) "B|7|frame $n"
		plain 7 $((n * 1001)) 'E|7'
	done | from_stdin 'region("frame") | .count == 200 and (.wall | (.median | near(100500; 0.01)) and
		(.p90 | near(180000; 0.004)) and (.p99 | near(198000; 0.004)) and .max == 200000)' --by region --fold-numbers
	reports "$made" '.rows | length == 200' --by region
}

folding() {
	local name

	for name in 'a 1' 'a#22' 'a: -3' h264 v1.2 7; do
		plain 7 1 "B|7|$name"
		plain 7 2 E
	done | from_stdin '[.rows[] | [.region, .count]] == [["a", 3], ["h264", 1], ["v1.2", 1], ["7", 1]]' \
		--by region --fold-numbers
}

migration() {
	marker 1 1 'B|frame'
	slice app 7 0 2 100
	slice app 7 0 3 20 0 0 1
	slice app 7 0 4 3 0 0 2
	slice idle 0 7 5 1
	marker 6 4000 E
}

by_cpu() {
	migration | from_stdin '[.rows[] | [.cpu, .count, .counts.cycles]] == [[0, 1, 4100], [1, 1, 20], [2, 1, 3]]' \
		--by region,cpu
	reports "$made" '[.rows[] | [.cluster, .counts.cycles]] == [["little", 4120], ["other", 3]]' \
		--by region,cluster --cluster little=0-1
}

by_task() {
	{
		plain 7 1 'B|7|job'
		plain 8 2 'B|7|job'
		plain 7 4 E
		plain 8 9 E
	} | from_stdin '[.rows[] | [.pid, .comm, .wall_ns]] == [[7, "thread7", 3000], [8, "thread8", 7000]]' \
		--by region,task
}

asynchronous() {
	{
		plain 7 10 'S|7|fetch|1'
		plain 7 20 'S|7|fetch|2'
		plain 9 25 'F|9|fetch|1'
		plain 8 40 'F|7|fetch|1'
		plain 7 50 'G|7|track|launch|-5'
		plain 7 60 'C|7|queue|3'
		plain 8 57 'H|7|track|-5'
		plain 8 120 'F|7|fetch|2'
	} | from_stdin '[.rows[] | [.region, .count, .wall_ns, .counts.cycles]] ==
		[["fetch", 2, 130000, null], ["launch", 1, 7000, null]] and warns("1 asynchronous section with")' \
		--by region --sort region
}

counters_and_instants() {
	local text

	for text in 'C|7|queue|3' 'C|7|queue|-2' 'C|9|queue|8' 'C|7|queue|1' 'I|7|tick' 'N|7|track|tick' 'B|7|a' E hello; do
		plain 7 1 "$text"
	done | from_stdin '[.rows[] | [.marker, .kind, .tgid, .count, .value[]]] == [["queue", "counter", 7, 3, -2, 3, 1],
		["tick", "instant", 7, 2, null, null, null], ["queue", "counter", 9, 1, 8, 8, 8]]' --by marker
}

check 'a name that nests in itself' nests_in_itself
check 'percentiles of wall time' percentiles
check 'which numbers fold' folding
check 'by CPU and by cluster' by_cpu
check 'by task' by_task
check 'asynchronous sections' asynchronous
check 'counters and instants' counters_and_instants
check 'only regions split by task' refuses 'region also takes' ctrtrace report --by comm,task "$made"
finish
