#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The kernel's usual way to build and install selftests takes ours.

# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

need_compiler
need rsync

# The objects stay in the cache, so only the first run compiles them.
installs() {
	local tree objects installed=$scratch/installed test

	tree=$("$lab/tree")
	objects=$cache/kselftest/$(tree_name)-$ARCH
	lock "kselftest-${objects##*/}"
	make -s -C "$tree/tools/testing/selftests" -j"$(nproc)" ARCH="$ARCH" CROSS_COMPILE="$triplet-" \
		O="$objects" TARGETS='perf_trace_counters mali_trace' FORCE_TARGETS=1 INSTALL_PATH="$installed" install
	grep -qx perf_trace_counters:counts "$installed/kselftest-list.txt"
	grep -q ^mali_trace: "$installed/kselftest-list.txt"
	[[ -x $installed/run_kselftest.sh && -f $installed/perf_trace_counters/settings ]]
	while read -r test; do
		[ -x "$installed/${test/://}" ] || die "$test is listed, and not installed"
	done <"$installed/kselftest-list.txt"
}

check 'make -C tools/testing/selftests TARGETS=... install' installs
finish
