#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The files that the series touches compile with our options off, without SMP,
# and with clang.

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

objects() {
	touched_files "$top"/patches/*.patch | sed -n '/^tools\//d; s/\.c$/.o/p' | {
		if [ "$ARCH" = arm ]; then
			# Only arm64 has probes on functions.
			sed '/log\/functions/d; s|^arch/arm64|arch/arm/kernel/../../arm64|'
		else
			grep -v arm_v7
		fi
	} | {
		if [ "$FLAVOR" = off ]; then
			grep -vFf <(added_files "$top"/patches/*.patch | sed 's|.*/|/|; s/\.c$/.o/')
		else
			cat
		fi
	}
}

# compiles LINE: LINE of .config shows that this is the variant that we meant.
compiles() {
	local build targets

	mapfile -t targets < <(objects)
	[ ${#targets[@]} -gt 10 ] || die "too few objects: ${targets[*]}"
	build=$("$lab/build" -s KCFLAGS=-Werror "${targets[@]}")
	grep -qx "$1" "$build/.config"
}

# arm64 has no kernel without SMP.
ARCH=arm FLAVOR=up check 'arm without SMP' compiles '# CONFIG_SMP is not set'
for ARCH in arm64 arm; do
	FLAVOR=off check "$ARCH with our options off" compiles '# CONFIG_DRM_MALI_TRACE is not set'
	FLAVOR=clang check "$ARCH with clang" compiles CONFIG_CC_IS_CLANG=y
done
finish
