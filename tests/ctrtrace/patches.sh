#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# After each patch of the part "tools", ctrtrace builds against Debian's own
# packages, has no function without a caller, and reports on a capture.

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=../../lab/series.sh
. "$lab/series.sh"

tool=$scratch/tree/tools/tracing/ctrtrace

# The linker names each function that it drops. Those that protoc-c writes are not ours.
builds() {
	make -s -C "$tool" -j"$(nproc)" CFLAGS='-O0 -ffunction-sections' \
		LDFLAGS=-Wl,--gc-sections,--print-gc-sections 2>&1 | tee "$scratch/make.log"
	same "$(grep "unused section '\.text\..* in file '[^/]" "$scratch/make.log" |
		grep -v '\.pb-c\.o' || true)" ''
}

works() {
	builds
	"$tool/ctrtrace" report "$captures/v1/trace.txt" | grep cycles
}

finds_planted_function() {
	printf 'void planted(void);\nvoid planted(void) {}\n' >"$tool/base/planted.c"
	refuses 'got .*text\.planted' builds
}

mkdir "$scratch/tree"
for patch in "$top"/patches/*-tools-*.patch; do
	apply_patches "$scratch/tree" "$patch"
	check "${patch##*/}" works
done
check 'a function with no caller is found' finds_planted_function
finish
