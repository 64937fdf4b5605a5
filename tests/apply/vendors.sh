#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Trees whose vendor has a tracer with our event names, or may have one.

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

counters_only=$(just counters)

# vendor_tree PATH [TEXT]
vendor_tree() {
	git_tree 5.10
	mkdir -p "$(dirname "$tree/$1")"
	echo "${2:-/* theirs */}" >"$tree/$1"
	commit_all "$tree"
}

# replaced VENDOR PATH [TEXT]
replaced() {
	vendor_tree "${@:2}"
	turned_down "$1's own perf_trace_counters, in .*$2" "$tree"
	said 'To replace it'
	run_apply --check "$coresight_only" "$tree"
	git -C "$tree" rm -q "$2"
	commit_all "$tree"
	run_apply --check "$counters_only" "$tree"
}

# kept PATH [TEXT]
kept() {
	vendor_tree "$@"
	turned_down 'or --core' "$tree"
	run_apply --core "$counters_only" "$tree"
	said 'kernel-config-core\.fragment'
	same "$(grep -c 'kernel-config\.fragment' "$log")" 0
}

same_file_names() {
	vendor_tree arch/arm64/kernel/perf_trace_user.c
	turned_down "Qualcomm's own" --core "$tree"
}

# android PATH OPTION...
android() {
	vendor_tree "$1"
	run_apply "$counters_only" "${@:2}" "$tree"
	said 'This is an Android tree'
	said 'may have our event names'
	said 'kernel-config-core\.fragment'
}

no_needless_warning() {
	vendor_tree drivers/android/binder.c
	run_apply --check "$counters_only" "$tree"
	same "$(grep -c Android "$log")" 0
	vendor_tree drivers/android/vendor_hooks.c
	run_apply --check "$coresight_only" "$tree"
	same "$(grep -c Android "$log")" 0
}

walt=(kernel/sched/walt/perf_trace_counters.h 'TRACE_EVENT(sched_switch_with_ctrs,')
google=drivers/soc/google/perf_trace_counters

check "Qualcomm's tracer under arch/arm64" replaced Qualcomm arch/arm64/kernel/perf_trace_counters.c
check "Qualcomm's tracer under arch/arm" replaced Qualcomm arch/arm/mach-msm/perf_trace_counters.h
check "Qualcomm's tracer in WALT" replaced Qualcomm "${walt[@]}"
check "Google's tracer" replaced Google $google.c
check "Google's tracer among its modules" replaced Google google-modules/soc/gs/$google.h
check "--core keeps Google's tracer" kept $google.c
check "--core keeps WALT's tracer" kept "${walt[@]}"
check '--core cannot keep files that have the names of ours' same_file_names
check 'an Android tree' android drivers/android/vendor_hooks.c
check 'an Android tree, with --check' android arch/arm64/configs/gki_defconfig --check
check 'an Android tree, with --export' android drivers/android/vendor_hooks.c --export "$scratch/flat"
check 'no word of Android on mainline, or without the tracer' no_needless_warning
finish
