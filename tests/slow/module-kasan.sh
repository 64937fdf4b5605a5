#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# CONFIG_PMU_TRACE=m in a patched tree, with lockdep, KASAN and kmemleak. The
# guest's init scans for leaks at the end of every boot.

export KERNEL=7.3 FLAVOR=kasan FRAGMENT=lab/configs/module.fragment MODULE_KERNEL=7.3 LOADS=100
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

is_a_module() {
	local build

	build=$("$lab/build")
	grep -x CONFIG_PMU_TRACE=m "$build/.config"
}

check 'the tracer is a module' is_a_module
check 'the kernel has its checkers' has_options KASAN DEBUG_KMEMLEAK PROVE_LOCKING
check 'the build has no warning of ours' builds_without_warning
rerun module/{unload,selftests,tool}
finish
