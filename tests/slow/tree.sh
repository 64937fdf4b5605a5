# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Boots $KERNEL for $ARCH, and runs the selftests there from the device's bundle.

# shellcheck source=common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# test_tree TEST...
test_tree() {
	local tarball

	check 'the build has no warning of ours' builds_without_warning
	tarball=$("$lab/bundle" "$scratch")
	mkdir "$scratch/unpacked"
	tar -C "$scratch/unpacked" --strip-components=1 -xf "$tarball"
	export SELFTESTS=$scratch/unpacked/selftests/perf_trace_counters
	export SELFTESTS_ARM=$SELFTESTS
	rerun "$@"
	finish
}

# shellcheck disable=SC2034
arm64_tests=(counters/{smp,pmus,stress,counts,lists,sharing,hotplug,clusters,power,boot} ctrtrace/live)
# shellcheck disable=SC2034
arm_tests=(counters/armv7 ctrtrace/armv7)
