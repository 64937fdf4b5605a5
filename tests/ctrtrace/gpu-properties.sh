#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# From the GPU scheduler's events, with fence addresses that are used again, events that are
# lost and jobs that never end, ctrtrace invents no job and no blame. SEEDS is how many to try.
# shellcheck disable=SC2016 # these are jq's variables

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

trace=$scratch/trace.txt
truth=$scratch/truth

# make_up SEED RING IS_OLD LOSSY
make_up() {
	awk -f "$here/gpu-schedule.awk" -v seed="$1" -v ring="$2" -v is_old="$3" -v lossy="$4" \
		-v truth="$truth" | sort -gs | cut -d ' ' -f 2- >"$trace"
}

# jobs_are_true SHARE: each that is drawn ran just then, and at least SHARE of all are drawn.
jobs_are_true() {
	ctrtrace timeline -o "$scratch/timeline.json" "$trace" 2>/dev/null
	holds "$scratch/timeline.json" --slurpfile truth "$truth" --argjson share "$1" '
		[$truth[] | select(.pid) | [.pid, .begin, .end]] as $ran |
		[drawn("gpu") + drawn("ring") | .[] | [.args.pid, .ts, .ts + .dur]] as $drawn |
		$drawn - $ran == [] and ($drawn | unique) == ($drawn | sort) and
		($drawn | length) >= $share * ($ran | length)'
}

# blame_is_true SHARE
blame_is_true() {
	ctrtrace explain -n 0 --format json "$trace" >"$scratch/explained.json" 2>/dev/null
	jq -c '[.regions[].slow[] | [.pass, .why]]' "$scratch/explained.json"
	holds "$scratch/explained.json" --slurpfile truth "$truth" --argjson share "$1" '
		[$truth[] | select(.pass) | [.pass, .gpu, .by]] as $faults |
		[.regions[].slow[] | .pass as $pass | .causes[] | select(.gpu and .ns > 1e6) |
			[$pass, .gpu, .by]] as $blamed |
		$blamed - $faults == [] and ($blamed | length) >= $share * ($faults | length)'
}

# holds_for RING IS_OLD LOSSY SHARE
holds_for() {
	local seed

	for seed in $(seq "${SEED:-1}" $((${SEED:-1} + ${SEEDS:-4} - 1))); do
		echo "seed $seed"
		make_up "$seed" "$1" "$2" "$3"
		jobs_are_true "$4"
		blame_is_true "$([ "$3" = 0 ] || [ "$1" != panthor-queue ] && echo "$4" || echo 0)"
	done
}

for ring in v3d_render ring0 gfx_0.0.0 panthor-queue; do
	for is_old in 0 1; do
		events="$ring, $([ $is_old = 1 ] && echo before || echo since) 6.17"
		check "$events: every job and fault of a whole trace" holds_for $ring $is_old 0 1
		check "$events: nothing is invented from a damaged one" holds_for $ring $is_old 1 0.5
	done
done
finish
