# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# Vendors' own tracers. Their events have the names of ours, and of two events
# with one name the kernel keeps the first one's format.

# find_files PATH...: sets $found to those that exist.
find_files() {
	local file

	found=()
	for file; do
		[ ! -e "$file" ] || found+=("$file")
	done
	[ ${#found[@]} != 0 ]
}

find_walt_tracer() {
	local file

	found=()
	for file in kernel/sched/walt/*.[ch] kernel/sched/walt.[ch]; do
		[ -e "$file" ] || continue
		! tree_has "$file" sched_switch_with_ctrs || found+=("$file")
	done
	[ ${#found[@]} != 0 ]
}

find_google_tracer() {
	find_files {,google-modules/soc/gs/}drivers/soc/google/perf_trace_counters.[ch]
}

# refuse_tracer VENDOR WHERE HOW_TO_KEEP HOW_TO_REMOVE...
refuse_tracer() {
	refuse "this tree has $1's own perf_trace_counters, in $2" \
		'Two sets of events cannot share one name. To replace it with this one,' "${@:4}" \
		'Commit that, and run this again.' "$3"
}

require_no_vendor_tracer() {
	local found keep='To keep it, add --skip counters; or --core, for all of ours but those events.'

	is_chosen counters || return 0
	if ! has_tracer && find_files arch/arm{,64}/{kernel,mach-*}/perf_trace_{counters,user}.[ch]; then
		refuse_tracer Qualcomm "${found[*]}" 'To keep it, add --skip counters.' \
			'remove those files, and their objects from the Makefile beside them.'
	fi
	[ -z "$core_only" ] || return 0
	! find_walt_tracer || refuse_tracer Qualcomm "its WALT scheduler: ${found[*]}" "$keep" \
		'take the events sched_switch_with_ctrs and sched_switch_ctrs_cfg out of' \
		'those files, with the code that calls them and any #include of' \
		'perf_trace_counters.h. The rest of WALT stays.'
	! find_google_tracer || refuse_tracer Google "${found[*]}" "$keep" \
		'remove those files, PERF_TRACE_CTRS from the Kconfig and Makefile beside them,' \
		"and perf_trace_counters.ko from the device's lists of modules."
}

is_android() {
	in_tree drivers/android/vendor_hooks.c || in_tree arch/arm64/configs/gki_defconfig
}

# Under GKI, the vendor's modules are built from a tree that we never see.
report_vendor_modules() {
	local found

	is_chosen counters && [ -z "$core_only" ] || return 0
	if find_google_tracer || find_walt_tracer; then
		echo "This tree has a vendor's tracer, with our event names: ${found[*]}."
	elif is_android; then
		echo "This is an Android tree. A vendor's module from another tree, such as Google's"
		echo "perf_trace_counters.ko or Qualcomm's WALT, may have our event names."
	else
		return 0
	fi
	echo "If the device's stock kernel has /sys/kernel/tracing/events/perf_trace_counters,"
	echo "leave CONFIG_PERF_TRACE_COUNTERS off, and merge $project/kernel-config-core.fragment"
	echo 'in place of kernel-config.fragment.'
}
