#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "make bundle" works from the unpacked tarball, which has no git history.

# shellcheck source=../apply/common.sh
. "$(dirname "$0")/../apply/common.sh"

makes_bundle() {
	make -s -C "$unpacked" bundle ARCH=arm64
	tar -C "$scratch" -xf "$unpacked/build/perf-trace-counters-arm64.tar.gz"
	sh "$scratch/perf-trace-counters-arm64/run" --list >"$log"
	said '^perf_trace_counters:counts$'
	[ -x "$scratch/perf-trace-counters-arm64/ctrtrace" ]
}

hand_out
check 'make bundle, from the tarball' makes_bundle
finish
