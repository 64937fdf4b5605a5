#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# stat and top in a booted kernel: their counts, their manners and their refusals.

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

agrees_with_perf() {
	local perf

	perf=$(sed -n 's/^\([0-9]*\),,instructions:u,.*/\1/p' "$out/$1-perf.err")
	gave "$1" "[.rows[] | user] | add | near($perf; 0.001)"
}

# A signal ends the count, but does not cost its result.
stopped() {
	ended "$1" "$2"
	holds "$out/$1.out" '.rows[0].counts.r8 > 0'
}

clears_orphan() {
	grep -q '^ctrtrace-[0-9]*$' "$out/sigkill.out"
	ended sigkill 0
}

ends_command_on_failure() {
	ended half-way 1 'cannot close the last slices'
	same "$(cat "$out/half-way.out")" 'left running: 0'
}

keeps_outputs_apart() {
	ended to-file 0
	same "$(cat "$out/to-file.out")" hello
	holds "$out/report.json" 'comm("echo").counts.instructions > 0'
}

takes_keys() {
	ended keys 0
	same "$(grep -ao 'By [a-z]* over [0-9.]* s, sorted by [a-z]*' "$out/keys.out" |
		awk '{ print $2, $NF }' | uniq | xargs)" 'task cycles task ns process ns'
	# It leaves the second screen last of all.
	same "$(tail -c 8 "$out/keys.out")" $'\e[?1049l'
}

mapfile -t debian < <(with_debian trace-cmd perf)
in_guest stat "${debian[@]}"

check 'threads and children each get their own loop' gave family 'is_family and (.rows | length) == 3'
check 'agrees with perf stat to 0.1% on threads and children' agrees_with_perf family
check 'agrees with perf stat to 0.1% on a pipeline' agrees_with_perf pipeline
check 'by process' gave processes '(.rows | length) == 2 and (comm("workload") | user | near(30e6; 0.001))'
check 'by region' gave regions 'is_frames and .warnings == []'
check 'the timeline has regions, instants and slices' holds "$out/timeline.json" \
	'(drawn("region") | length) == 10 and (drawn("marker") | length) == 5 and
	 (drawn("slice") | map(.args["instructions:u"]) | add | near(29e6; 0.002))'
check '-p follows a process to its end' gave pid \
	'(.rows | length) == 3 and ([.rows[] | user] | add | near(60e6; 0.001))'
check '-a -d accounts for all the time' gave all \
	'(.idle | length) == 1 and ([.rows[], .idle[] | .ns] | add | . > 500e6 and . < 600e6)'
check '-d ends a command' ended busy 143
check 'the last slice of a running command counts' holds "$out/busy.out" '.rows[0].ns | near(200e6; 0.05)'
check 'lost records are told' gave storm '.lost > 100 and warns("entries were lost")'
check 'also where the user has turned overwrite off' gave storm-no-overwrite '.lost > 100'
check '-o keeps the report from the output of the command' keeps_outputs_apart

check "exits with the command's status" ended exit-3 3
check 'exits with 128 and the signal' ended killed 137
check 'a command that is not there' ended not-found 127 'no-such-program: command not found'
check 'a file that cannot run' ended not-a-program 126 'cannot run /proc/version'
check 'SIGINT to stat -a' stopped all-INT 0
check 'SIGINT to top' ended top-INT 0
check 'Ctrl-C reaches the command' ended control-c 130
check 'a hang-up of its own terminal reaches the command' ended hang-up 129
for signal in TERM:143 HUP:129; do
	check "SIG${signal%:*} to stat reaches the command" stopped "stat-${signal%:*}" "${signal#*:}"
	check "SIG${signal%:*} to stat -a" stopped "all-${signal%:*}" "${signal#*:}"
	check "SIG${signal%:*} to top" ended "top-${signal%:*}" "${signal#*:}"
done
# A shell starts a background job with SIGINT ignored, so that command runs to its end.
check 'SIGINT to stat' stopped stat-INT 0
check 'stat into a closed pipe' ended stat-pipe 0 'Broken pipe'
check 'top into a closed pipe' ended top-pipe 0 '^status 0$'
check 'the next run removes what SIGKILL left' clears_orphan
check 'a failure half way ends the command' ends_command_on_failure

check 'top gives each interval alone' gave top --slurp \
	'length == 3 and all(.[]; [.rows[], .idle[] | .ns] | add | near(200e6; 0.25))'
check 'top takes keys, and gives the terminal back' takes_keys

check "a bad list gets the kernel's words" ended bad-list 1 'Unknown event name'
check 'no such process' ended no-process 1 'no process 30000'
check 'top has no GPU view' ended no-gpu 2 'stat -a can'
check 'top has no such column' ended bad-sort 2 'no column .bogus'
check 'one file for two outputs' ended one-file 2 'both is named for two outputs'
check '-e beside another tracer' ended in-use 1 'another tracer has the events on'
check 'no -e beside another tracer' gave shared 'comm("true").counts.instructions > 0'
check 'no permission' ended nobody 1 'no permission.*root'
check "a vendor's kernel" ended vendor 1 "vendor's event"
check 'no patches' ended unpatched 1 'lacks the perf-trace-counters patches'
check 'no tracefs' ended unmounted 1 'mount -t tracefs'
finish
