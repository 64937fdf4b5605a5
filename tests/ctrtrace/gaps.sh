#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# On made-up traces: what a gap marks and what it leaves, and faults that cost only themselves.

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=made-up.sh
. "$here/made-up.sh"

wrapped='# entries-in-buffer/entries-written: 9/99   #P:2'

# on CPU PID NEXT_PID MICROSECONDS [CYCLES]
on() {
	slice "task$2" "$2" "$3" "$4" "${5:-10}" 5 0 "$1"
}

# pass_away NAME MICROSECONDS: task 7 is off CPU 0 for most of this pass, which takes 40 us.
pass_away() {
	marker "$2" 1 "B|$1"
	on 0 7 0 $(($2 + 10))
	on 0 0 7 $(($2 + 30))
	marker $(($2 + 40)) 1 E
}

# CPU 1 lacks 200 to 500 us, and says so only at their end.
late_loss() {
	on 1 8 9 50
	pass_away early 100
	on 1 9 8 200
	pass_away during 300
	marker 400 1 'B|home' && marker 410 1 E
	echo 'CPU:1 [LOST 5 EVENTS]'
	on 1 8 0 500
	pass_away late 600
}

marks_rows_of_its_cpu() {
	late_loss | from_stdin '[.rows[] | [.cpu, is_partial]] == [[0, false], [1, true]]' --by cpu
	reports "$made" 'all(.rows[]; is_partial) and (pid(7).partial | index("slices"))'
	reports "$made" '[.rows[] | [.cluster, is_partial]] | unique == [["a", false], ["b", true]]' \
		--by comm,cluster --cluster a=0 --cluster b=1
	same "$(ctrtrace report --by cpu --format csv "$made" | grep -o '.,0$' | xargs)" '0,0 1,0'
	ctrtrace report "$made" | grep -F '* Known for only a part'
}

marks_passes_in_it() {
	late_loss | from_stdin '[.rows[] | select(is_partial) | .region] == ["during"] and
		region("during").min.cycles == null and region("late").partial == ["count"]' --by region
	ctrtrace timeline -o "$scratch/timeline.json" "$made"
	holds "$scratch/timeline.json" 'drawn("gap") | map([.ts - 1e8, .dur]) == [[200, 300]]'
}

# More passes than can wait, and then the first record of a CPU that wrapped.
many_passes() {
	{
		echo "$wrapped"
		pass_away first 1
		yes "$(pass_away many 100)" | head -n $((6 * 9000)) || true
		on 1 8 0 900
	} | from_stdin '(region("first") | is_partial) and region("many").count == 9000' --by region
}

# The two tasks never follow each other, so each line is a gap.
many_gaps() {
	ulimit -d 16384
	{ yes "$(on 0 1 2 1 && on 0 3 4 2)" || true; } | head -n 1000000 | ctrtrace report --format json - >"$made"
	holds "$made" 'warns("999999 places") and (pid(1) | is_partial)'
}

joined_gaps_mark_enough() {
	local n

	{
		pass_away clear 1
		for ((n = 1; n <= 100; n++)); do
			on 1 8 9 $((n * 1000))
			pass_away "in$n" $((n * 1000 + 100))
			on 1 5 8 $((n * 1000 + 500))
		done
	} | from_stdin '[.rows[] | select(is_partial | not) | .region] == ["clear"] and
		region("in7").min.cycles == 10 + 1' --by region
}

# unfinished ENDING EXPRESSION: task 8 gets CPU 1 for good, 50 ms before the end.
unfinished() {
	{
		config 0 0x80000001 instructions && config 1 0x80000001 instructions
		on 1 8 9 1 && on 1 9 8 2
		$1
		on 0 7 0 50000
	} | from_stdin "$2"
}

flush() {
	config 1 0x80000001 instructions
	on 1 8 8 3
}

# reused LINE: that line comes between a thread's B| and another's E.
reused() {
	{ marker 1 1 'B|old' && line "$@" && marker 5 1 E && marker 6 1 'B|new' && marker 7 1 E; } |
		from_stdin '[.rows[].region] == ["new"] and warns("1 region whose thread ended")' --by region
}

reused_by_another_process() {
	{ marker 1 1 'B|old' | sed 's/\[000/(  3) &/' && marker 2 1 E | sed 's/\[000/(  7) &/'; } |
		from_stdin '.rows == []' --by region
}

# poke TURN OFFSET NUMBER: sets 32 bits of that record of CPU 7, which has the last page.
poke() {
	local at=$(($(stat -c %s "$made") - 4096 + 16 + 88 * $1 + $2))

	printf %b "$(printf '\\x%02x' $(($3 & 255)) $(($3 >> 8 & 255)) $(($3 >> 16 & 255)) $(($3 >> 24)))" |
		dd of="$made" bs=1 seek=$at conv=notrunc status=none
}

# Four slices of 40 us on each CPU.
make_dat() {
	"$scratch/make-trace" 32 dat "$captures/v1/formats" >"$made"
}

overlong_dat() {
	make_dat
	poke 1 80 0 && poke 1 84 0xffffffff
	reports "$made" '(.rows[7] | .ns == 160000 and is_partial) and warns("too long")' --by cpu
}

overlong_text() {
	{ config 0 0x80000001 instructions && on 0 8 7 1 && slice task7 7 8 1 0 | sed 's/ 100\./5100./'; } |
		from_stdin 'pid(7) | .ns == 5000e9 and .counts.cycles == null'
}

# The second record comes 5 ms late. If the third is as much longer, no time is missing.
late_stamp() {
	make_dat
	poke 1 0 $((5040000 << 5 | 21))
	reports "$made" '[.rows[] | select(is_partial) | .cpu] == [7] and warns("1 place")' --by cpu
	poke 2 84 5040000
	reports "$made" 'any(.rows[]; is_partial) or warns("missing") | not' --by cpu
}

damaged_page() {
	make_dat
	poke 0 -8 0x0fffffff
	reports "$made" 'all(.rows[]; is_partial) and .lost == 0'
}

# damaged_line SED_SCRIPT CPUS: it spoils a checkpoint, which no other slice shows to be missing.
damaged_line() {
	{ on 0 7 8 1 && on 1 5 5 2 && on 1 5 5 3 | sed "$1" && on 1 5 0 4; } |
		from_stdin "[.rows[] | select(is_partial) | .cpu] | sort == $2" --by cpu
}

gpu_rows() {
	{ echo 'CPU:0 [LOST 5 EVENTS]' && cat "$captures/v1/trace.txt"; } |
		from_stdin 'comm("mali_jobs").partial | contains(["jobs", "busy_ns", "gp_cycles"])' --by gpu
}

# The innermost 1,024 are kept, in their order.
deep_regions() {
	local begin end

	begin=$(marker 1 1 'B|a') end=$(marker 1 1 E)
	{
		marker 1 1 'B|oldest'
		yes "$begin" | head -n $((2 * 1500)) || true
		marker 1 1 'B|newest'
		yes "$end" | head -n $((2 * 1024)) || true
	} | from_stdin '[.rows[] | [.region, .count]] == [["a", 1023], ["newest", 1]] and
		region("a").max.cycles == 2047 and warns("478 oldest")' --by region
	ctrtrace timeline -o /dev/null "$made"
}

endless_regions() {
	ulimit -d 16384
	{ yes "$(marker 1 1 'B|a')" || true; } | head -n 400000 | ctrtrace report --by region -
}

terminators() {
	{ marker 1 1 'B|a ' && marker 2 1 'E ' && marker 3 1 'B|a' && marker 4 1 $'E \r' && marker 5 1 'E x'; } |
		from_stdin 'region("a").count == 2 and .warnings == []' --by region
}

# The input never ends, so only a prompt failure does. With the loop named, it is read once, and not copied.
full_disk() {
	local output status=0

	output=$(timeout 20 ctrtrace timeline --loop read -o /dev/full - 2>&1 < <(yes "$(on 0 7 7 1)")) || status=$?
	same "$status $output" '1 ctrtrace: cannot write /dev/full: No space left on device'
}

leaves_no_partial_file() {
	mkdir "$scratch/$1"
	refuses "$2" "${@:3}" ctrtrace timeline -o "$scratch/$1/out" - \
		< <({ yes "$(on 0 7 7 1)" || true; } | head -n 1000 && sleep 2)
	silent ls "$scratch/$1"
}

# signalled COMMAND...: sends it a signal, and fails as "refuses" expects if that ended it.
signalled() {
	timeout -v -s USR1 0.5 "$@" || return $(($? == 124 ? 1 : $?))
}

gcc -O1 -Wall -Werror -o "$scratch/make-trace" "$top/bench/make-trace.c"

check 'a loss marks the rows that take in its CPU' marks_rows_of_its_cpu
check 'and the passes that may have run in it' marks_passes_in_it
check 'and the rows of the GPU' gpu_rows
check 'a damaged page is a loss' damaged_page
check 'a damaged line is a gap on its CPU' damaged_line 's/CCNTR: 1/&x/' '[1]'
check 'or on all, if it lost its start' damaged_line 's/.*100\.//' '[0, 1]'
check 'a gap that shows after 9,000 passes' many_passes
check 'a million gaps, in 16 MiB of memory' many_gaps
check 'gaps that are joined still mark their passes' joined_gaps_mark_enough
check 'a last slice that is missing' unfinished true \
	'[.rows[] | select(is_partial) | .pid] == [8] and warns("pid 8 on CPU 1.*flush")'
check 'but not after a flush' unfinished flush '.warnings == []'
check "a CPU that trace-cmd got nothing from" from_stdin 'warns("no record from CPU 1;")' \
	< <(echo cpus=2 && config 0 0x80000001 instructions && on 0 7 0 1)
check 'many such CPUs' from_stdin 'warns("no record from 4095 CPUs .1, 2, .*, 16, [.]{3}.;")' \
	< <(echo cpus=4096 && config 0 0x80000001 instructions && on 0 7 0 1)
check 'a pause, and a record that is only stamped late' late_stamp
check 'a slice of over 73 minutes, from trace.dat' overlong_dat
check 'a slice of over 73 minutes, from text' overlong_text
check 'a pid that a fork uses again' reused sh 1 3 \
	'sched_process_fork: comm= child_pid=2 pid=1 child_comm=sh child_pid=7'
check 'a thread that exits in a region' reused app 7 3 'sched_process_exit: comm=app pid=7 prio=120'
check 'a pid that another process uses again' reused_by_another_process

check 'regions over 1,024 deep' deep_regions
check '200,000 regions with no end, in 16 MiB of memory' endless_regions
check 'what follows E' terminators
check 'a full disk ends a timeline at once' full_disk
check 'a limit on the size of files' leaves_no_partial_file limit 'File too large' prlimit --fsize=4096
check 'SIGUSR1 to timeline' leaves_no_partial_file signal 'signal USR1' signalled
finish
