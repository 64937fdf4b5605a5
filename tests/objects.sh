# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# lib.sh, for tests that compile single files of the kernel, configured or not.

# shellcheck source=lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

# compile_objects DIRECTORY [MAKE_ARGUMENT...]: compiles each C file there with
# the flags and headers of the lab's kernel, which need not have been built.
# A warning is an error.
compile_objects() {
	local objects

	mapfile -t objects < <(find "$1" -maxdepth 1 -name '*.c' -printf '%f\n' | sed 's/c$/o/')
	printf '%s\n' "obj-y := ${objects[*]}" "ccflags-y := -Werror -I$1 \$(TEST_FLAGS)" >"$1/Kbuild"
	"$lab/build" -s prepare >/dev/null
	"$lab/build" -s M="$1" "${@:2}" "${objects[@]}" >/dev/null
}
