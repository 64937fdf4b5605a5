#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Debian's trace-cmd and perf record our events, and every form gives the same counts.

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

# The workload's tasks, which ran while all the recorders were on.
tasks() {
	ctrtrace report --format json "$1" |
		jq -c '[.rows[] | select(.comm | test("^(workload|child|a-1 .*)$")) | {pid, comm, slices, counts}] | sort_by(.pid)'
}

regions() {
	ctrtrace report --by region --format json "$1" | jq -c '[.rows[] | {region, count, counts}]'
}

agrees() {
	same "$(tasks "$out/$1")" "$(tasks "$out/trace.dat")"
	same "$(regions "$out/$1")" "$(regions "$out/trace.dat")"
}

histogram_adds_up() {
	local user

	user=$(sed -n 's/.*prev_comm: child .* ctr0: *\([0-9]*\).*/\1/p' "$out/hist.txt")
	holds <(echo "$user") 'near(30e6; 0.001)'
}

keeps_rest() {
	local slices

	slices=$(grep -c ' sched_switch_with_ctrs: ' "$out/wrapped-instance.txt")
	reports "$out/$1" "([.rows[], .idle[] | .slices] | add) == $slices and .lost > 0"
}

ignores_others_loss() {
	trace-cmd report -i "$out/others-loss.dat" >"$scratch/others-loss.txt"
	grep 'EVENTS DROPPED' "$scratch/others-loss.txt"
	reports "$out/others-loss.dat" 'is_family and .lost == 0'
	reports "$scratch/others-loss.txt" 'is_family and .lost == 0'
}

need trace-cmd
mapfile -t debian < <(with_debian trace-cmd perf)
in_guest forms "${debian[@]}"
trace-cmd report -i "$out/trace.dat" >"$out/report.txt"
trace-cmd report -t -i "$out/trace.dat" >"$out/report-ns.txt"
trace-cmd report -i "$out/instance.dat" >"$out/instance.txt"
trace-cmd report -i "$out/wrapped.dat" >"$out/wrapped-report.txt"
trace-cmd report -i "$out/wrapped-instance.dat" >"$out/wrapped-instance.txt"
trace-cmd convert --file-version 6 -i "$out/trace.dat" -o "$out/version-6.dat" >/dev/null
trace-cmd convert --file-version 6 -i "$out/instance.dat" -o "$out/instance-6.dat" >/dev/null
trace-cmd convert --file-version 7 --compression none -i "$out/trace.dat" -o "$out/plain-7.dat" >/dev/null

check 'trace.dat has the loops' reports "$out/trace.dat" \
	'(comm("child") | user | near(30e6; 0.001)) and (comm("workload") | user | near(39e6; 0.002))'
check 'trace.dat has the regions' reports "$out/trace.dat" is_frames --by region
for form in trace.txt tgid.txt no-irq-info.txt trace_pipe.txt report.txt report-ns.txt perf.txt \
	perf-tid.txt version-6.dat plain-7.dat; do
	check "$form agrees with trace.dat" agrees "$form"
done
for form in trace.dat tgid.txt perf-tid.txt; do
	check "$form gives processes" reports "$out/$form" 'comm("workload") | user | near(59e6; 0.001)' --by process
done
for form in alone.dat alone-perf.txt alone.txt instance.dat instance-6.dat instance.txt; do
	check "$form, with no other recorder on" reports "$out/$form" 'is_family and .lost == 0'
done
for form in wrapped.txt wrapped.dat wrapped-report.txt; do
	check "$form tells of its loss" reports "$out/$form" '.lost > 1000 and warns("lost")'
done
for form in wrapped-instance.dat wrapped-instance.txt; do
	check "$form has all that is left" keeps_rest "$form"
done
check "another buffer's loss is not ours" ignores_others_loss
check 'a hist trigger adds up' histogram_adds_up
check 'the static build reads text alike' reads_alike guest-report tgid.txt
check 'the static build reads trace.dat alike' reads_alike static trace.dat
finish
