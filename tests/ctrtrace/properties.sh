#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Seeded random schedules, in each form, give the sums that their maker kept.

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

forms=(tracefs tgid no-flags trace-cmd perf walt)
carriers=(cat 'sed s/$/\r/' 'dd bs=61 status=none')
first_seed=${SEED:-1}

# shellcheck disable=SC2016 # these are jq's variables
{
	tasks='[.rows[] | [.pid, .comm, .slices, .counts.cycles, .counts.ctr5]] == $answer[0].tasks and .warnings == []'
	regions='[.rows, $answer[0].regions, $answer[0].sums] | transpose | all(.[]; (.[1] | sort) as $all | .[2] as $sum | .[0] |
		.count == ($all | length) and .counts.cycles == $sum and
		.min.cycles == $all[0] and .max.cycles == $all[-1] and
		(.median.cycles | near(($all[($all | length - 1) / 2 | floor] + $all[($all | length) / 2 | floor]) / 2; 0.01)))'
	timeline='drawn("slice") | (group_by(.args.pid) | map(map(.args.cycles) | add)) == ($answer[0].tasks | map(.[3])) and
		(group_by(.tid) | all(.[]; [.[:-1], .[1:]] | transpose | all(.[]; .[0].ts + .[0].dur <= .[1].ts)))'
}

# answers EXPRESSION CTRTRACE_ARGUMENT...
answers() {
	ctrtrace "${@:2}" - <"$scratch/trace" >"$scratch/json"
	holds "$scratch/json" --slurpfile answer "$scratch/answer" "$1"
}

adds_up() {
	local seed carrier

	for ((seed = first_seed + $1 * 12; seed < first_seed + ($1 + 1) * 12; seed++)); do
		echo "seed $seed"
		read -ra carrier <<<"${carriers[seed % ${#carriers[@]}]}"
		"$scratch/random-trace" $seed "$1" >"$scratch/trace" 3>"$scratch/answer"
		"${carrier[@]}" <"$scratch/trace" | ctrtrace report --format json --sort pid - >"$scratch/json"
		holds "$scratch/json" --slurpfile answer "$scratch/answer" "$tasks"
		answers "$regions" report --format json --by region --sort region
	done
	answers "$timeline" timeline -o -
}

gcc -O1 -Wall -Werror -o "$scratch/random-trace" "$here/random-trace.c"
for form in "${!forms[@]}"; do
	check "${forms[form]}" adds_up "$form"
done
check 'seeded mutations, under ASan and UBSan' "$here/fuzz" -seed="$first_seed" -runs=3000
finish
