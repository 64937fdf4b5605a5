#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# On made-up logs: which passes explain compares and calls slow, and the shape of its report.

# shellcheck disable=SC2119 # these logs have no ordinary events
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=made-up-log.sh
. "$here/made-up-log.sh"

RANDOM=${SEED:-1}

explains() {
	ctrtrace explain --format json -n 0 "${@:2}" "$log" >"$scratch/json"
	holds "$scratch/json" "def slow: [.regions[0].slow[].pass] | sort; $1"
}

# one_pass NAME MICROSECONDS [PAUSE]: with a jitter of up to 10%. It then sleeps for PAUSE.
one_pass() {
	echo "marker B|$1; run $(($2 * (950 + RANDOM % 100))); marker E"
	[ $# = 2 ] || echo "switch 0 S 115; run ${3}000; irq 11 timer; wakeup 10; irq-end; switch 10 R"
}

# on_one_thread <SCRIPT
on_one_thread() {
	{ echo "task 10 app; task 11 worker-1 10; task 12 worker-2 10; task 20 ctrtrace; cpu 0 10"; cat; } | make_log
}

ids_of_any_form() {
	local n

	for n in {1..12}; do
		one_pass "touch(id=0x$(printf %x $((RANDOM + 4096))))" $((n == 7 ? 9000 : 1000))
		one_pass "job $(printf '%08x-%04x-4abc-9def-%012x' "$RANDOM" "$RANDOM" "$RANDOM") done" 1000
		one_pass "paint|frame=$n,layers=3|gfx" 1000
		one_pass "h264" 1000
		one_pass "h265" 3000
	done | on_one_thread
	explains 'slow == [7] and (.regions[0].slow[0].name | test("^touch.id=0x[0-9a-f]{4}.$")) and
		([.regions[] | select(.count == 12).region] | sort) ==
		["h264", "h265", "job * done", "paint|frame=*,layers=3|gfx", "touch(id=*)"]'
	explains '[.regions[].count] == [12]' --region 'touch(id=*)'
}

many_ids() {
	local n

	for n in {1..300}; do
		one_pass "GET /user/$n/page/$((n % 2))" $((n == 200 ? 5000 : 1000))
	done | on_one_thread
	explains '[.regions[] | .region, .count] == ["GET /user/*/page/0", 150, "GET /user/*/page/1", 150] and
		[.regions[].slow[].name] == ["GET /user/200/page/0"]'
}

one_stage() {
	local n

	for n in {1..20}; do one_pass stage-1 1000; one_pass stage-2 3000; done | on_one_thread
	explains '[.regions[] | .region, .count] == ["stage-2", 20]' --region stage-2
}

pool_is_one_kind() {
	local n

	for n in {1..20}; do
		echo "switch $((11 + n % 2))"
		one_pass request $((n == 9 ? 5000 : 1000))
	done | on_one_thread
	explains 'slow == [9] and [.regions[] | .count, .process, .thread] == [20, "app", null]'
}

empty_passes_are_no_group() {
	local n

	for n in {1..60}; do one_pass frame $((n % 3 ? 4000 : 10)); done | on_one_thread
	explains 'slow == []'
}

wide_spread_is_no_group() {
	local n

	for n in {1..300}; do one_pass frame $((1000 + RANDOM % 3000)); done | on_one_thread
	explains 'slow == []'
}

waiting_comes_last() {
	local n

	for n in {1..10}; do
		one_pass frame $((n == 5 ? 35000 : 3000))
		echo "marker B|poll; run 50000; switch 0 S 73; run $((n == 2 ? 200 : 20))000000"
		echo 'irq 9 sensor; wakeup 10; irq-end; switch 10 R; marker E'
	done | on_one_thread
	explains '[.regions[] | .region, .slow_count] == ["frame", 1, "poll", 1]'
}

idle_pause_is_no_stall() {
	local n

	for n in {1..30}; do one_pass frame 1000 $((n == 15 ? 500000 : 15000)); done | on_one_thread
	explains 'slow == []'
	for n in {1..30}; do
		echo 'marker B|fetch; switch 0 S 63; run 100000; irq 9 disk; wakeup 10; irq-end; switch 10 R; marker E'
		one_pass frame 1000 $((n == 15 ? 500000 : 15000))
	done | on_one_thread
	explains '[.regions[].slow[]] == []'
}

slow_after_stall() {
	local n

	for n in {1..30}; do
		[ "$n" != 15 ] || echo 'marker B|load; run 200000000; marker E'
		one_pass frame $((n == 15 ? 9000 : 1000)) 15000
	done | on_one_thread
	explains 'slow == [15] and [.regions[0].findings[] | .cause, .by] == ["running", "load", "work", null] and
		(.regions[0].slow[0].why | test("^[0-9.]+ ms: [0-9.]+ times the instructions; .* began late"))'
}

# The inner region has more slow passes, since it is the steadier.
outer_leads() {
	local n

	for n in {1..40}; do
		echo "marker B|frame; run 300000; marker B|draw; run $((n % 10 ? n % 9 ? 1000 : 1550 : 5000))000"
		echo 'marker E; marker E'
	done | sed '1s/^/repeat 10; /; $s/$/; end/' | on_one_thread
	explains '[.regions[] | .region, .slow_count] == ["frame", 40, "draw", 80]'
}

# The tick comes once in ten frames.
period_suits_one_region() {
	local n

	for n in {1..60}; do
		[ "$n" != 34 ] || continue
		echo "until ${n}0000000"
		one_pass frame $((n == 33 ? 12000 : 1000))
		[ $((n % 10)) != 0 ] || one_pass tick 100
	done | on_one_thread
	explains '.regions[0].deadline_ns == 1e7 and slow == [33] and
		(.regions[1] | .region == "tick" and .deadline_ns == null and .slow == [])' --period 10ms
}

open_but_not_slow() {
	{
		echo 'marker B|main'
		for _ in {1..9}; do one_pass frame 1000; done
		echo 'marker B|frame; run 500000'
	} | on_one_thread
	explains '[.regions[] | .region, .count, .slow] == ["frame", 9, []] and warns("2 unmatched regions that never ended")'
	explains '[.regions[].slow[] | .name, .ended] == ["main", false]' --slower-than 5ms
}

not_for_ctrtrace() {
	local n

	for n in {1..9}; do
		echo "marker B|frame; run 1000000"
		[ "$n" != 5 ] || echo 'switch 20 +; run 5000000; switch 10'
		echo 'marker E'
	done | on_one_thread
	explains 'slow == [] and warns("ctrtrace itself held up 1 pass")'
	explains 'slow == []' --slower-than 2ms
}

# The baseline has other columns, in another order.
small_shift() {
	local old=$scratch/old.dat

	echo 'columns cycles:k,instructions; task 7 app; cpu 0 7
		repeat 20; marker B|frame; run 1000000 1000000 0 1000000; marker E; end' | make_log
	mv "$log" "$old"
	echo 'columns instructions,cycles:k; task 10 app; cpu 0 10
		repeat 20; marker B|frame; run 1030000 1030000 1030000 0; marker E; marker B|new; marker E; end' | make_log
	explains '(.regions[0] | .usual_ns == 1e6 and [.findings[] | .cause, .passes, .ns] == ["work", 20, 600000]) and
		warns("the baseline lacks 1 region.*new")' --baseline "$old"
	refuses 'baseline: .*absent' ctrtrace explain --baseline "$scratch/absent" "$log"
}

# Thirty regions, each with many slow passes, and long names of wide characters.
fits_a_screen() {
	local name n width

	for name in {a..e}{p..u}; do
		for n in {1..60}; do
			echo "marker B|$name 日本語の名前 with a name that goes on and on $n; run 1000000"
			[ $((n % 5)) != 0 ] || echo "switch $((100 + n)) +; run ${n}000000; switch 10"
			echo 'marker E'
		done
	done | on_one_thread
	for width in 50 80 132 ''; do
		COLUMNS=$width ctrtrace explain "$log" | tee "$scratch/table"
		[ "$(wc -l <"$scratch/table")" -le 42 ]
		[ "$(LC_ALL=C.UTF-8 wc -L <"$scratch/table")" -le "${width:-200}" ]
		grep -E '^And [0-9]+ more regions' "$scratch/table"
	done
	same "$(ctrtrace explain -n 0 "$log" | grep -c 'preempted by .* on CPU 0$')" 360
}

tasks_and_names() {
	{ one_pass frame 1000; echo 'switch 11; marker B|job; run 5000; marker E; switch 20; marker B|other; marker E'; } | on_one_thread
	ctrtrace explain --tasks "$log" | grep -E '^ +11  worker-1 '
	explains '([.regions[].region] | sort) == ["frame", "job"]' -p app
	refuses "no process called 'worker-1'" ctrtrace explain -p worker-1 "$log"
	gzip <"$log" | ctrtrace explain --format json -n 0 -p app - | diff - "$scratch/json"
}

# Lengths of up to five bytes, against sort(1).
percentiles_of_many() {
	local n lengths

	for n in {1..1001}; do
		echo $((1 + (RANDOM << RANDOM % 20)))
	done >"$scratch/lengths"
	sed 's/.*/marker B|frame; run &; marker E/' "$scratch/lengths" | on_one_thread
	mapfile -t -O 1 lengths < <(sort -n "$scratch/lengths")
	explains ".regions[0].wall_ns ==
		{median: ${lengths[501]}, p90: ${lengths[901]}, p99: ${lengths[991]}, max: ${lengths[1001]}}"
}

# unnamed_code FILE: prints the answer for a slow pass in that file, which has no names.
unnamed_code() {
	local sample='run 248000; irq 11 timer; run 2000; sample - 9 0; irq-end; end; marker E'

	make_log <<-END
		note file: - /usr/lib/$1; note code: 9 0 2; note mapped: a 0 ffffffffffffffff 0 1 1000 1
		sources 47; task 10 app; cpu 0 10
		repeat 20; marker B|frame; repeat 4; $sample; end; marker B|frame; repeat 80; $sample
	END
	ctrtrace explain "$log" | grep 'more work'
}

# The slow pass is in five functions alike, so only their caller has a third of its growth.
a_threads_start_is_no_news() {
	local n notes samples

	for n in 1 2 3 4 5; do
		notes+="note code: ${n}0 0 2 |step$n |; "
		samples+="run 248000; irq 11 timer; run 2000; sample - 0x${n}0 0 0x91; irq-end; "
	done
	for n in start_thread run_steps; do
		make_log <<-END
			note file: - /app; $notes note code: 90 0 2 |$n |; note mapped: a 0 ffffffffffffffff 0 1 1000 1
			sources 47; task 10 app; cpu 0 10
			repeat 20; marker B|frame; $samples marker E; end; marker B|frame; repeat 20; $samples end; marker E
		END
		ctrtrace explain "$log" | grep -o 'more work.*'
	done | diff - <(printf 'more work%s\n' '' ' in run_steps')
}

only_a_library_is_news() {
	local file

	for file in libz.so libz.so.1.2 my.solver.so; do
		unnamed_code "$file" | grep -F "unnamed code of $file"
	done
	for file in app my.solver app.so-far; do
		unnamed_code "$file" | no_match unnamed
	done
}

bad_lines() {
	ctrtrace explain --help | no_match csv
	refuses 'explain -- /bin/sh' ctrtrace explain /bin/sh
	refuses 'explain -- ls \.\.\.' ctrtrace explain ls /
	refuses 'need one of' ctrtrace explain -o "$scratch/kept" "$log"
	refuses 'above 0' ctrtrace explain --period 0 "$log"
}

check 'ids of any form' ids_of_any_form
check 'many ids, beside a number that is none' many_ids
check 'one stage of several' one_stage
check "a pool's threads are one kind" pool_is_one_kind
check 'passes with nothing to do are not the usual ones' empty_passes_are_no_group
check 'a wide spread has no groups' wide_spread_is_no_group
check 'a region that waits comes last' waiting_comes_last
check 'an idle pause is no stall' idle_pause_is_no_stall
check 'a pass that is slow by itself, after a stall' slow_after_stall
check 'the outer region leads' outer_leads
check '--period is for the regions that have it' period_suits_one_region
check 'an open pass counts only once it is slow' open_but_not_slow
check 'time lost to ctrtrace' not_for_ctrtrace
check '3% more than in the baseline' small_shift
check 'it fits a screen' fits_a_screen
check '--tasks, and -p NAME' tasks_and_names
check 'the percentiles of many passes' percentiles_of_many
check 'unnamed code is told only of a library' only_a_library_is_news
check 'nor is the function that starts a thread' a_threads_start_is_no_news
check 'bad command lines' bad_lines
finish
