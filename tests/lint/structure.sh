#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# No folder of src/ is crowded, and no files include or call each other in a
# ring. A .c file and its header count as one.

# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

export FLAVOR=lint KERNEL=$base_kernel
tool=tools/tracing/ctrtrace
cd "$top/src"

crowded_folders() {
	find "$1" -name '*.[ch]' -printf '%h\n' | sort | uniq -c | awk '$1 > 25'
}

# includes DIRECTORY: prints "FROM TO" for each of our files there that includes another.
includes() (
	local file name place

	cd "$1"
	grep -rE --include='*.[ch]' '^#include' . | sed -E 's/^\.\/(.*):#include .([^">]*).*/\1 \2/' |
		while read -r file name; do
			for place in "$(dirname "$file")" $tool include arch/arm64/include; do
				[ -f "$place/$name" ] || continue
				name=$(realpath --relative-to=. "$place/$name")
				echo "${file%.?} ${name%.?}"
				break
			done
		done
)

# calls NM PREFIX OBJECT...: prints "FROM TO" for each object that uses another's symbol.
calls() {
	"$1" -A -g -P "${@:3}" | awk -v prefix="$2" '
		{ sub(/\.o:$/, "", $1); sub(/^\.\//, "", $1) }
		$3 ~ /^[Uw]$/ { uses[$1, $2]; next }
		{ home[$2] = $1 }
		END {
			for (use in uses) {
				split(use, part, SUBSEP)
				if (part[2] in home)
					print prefix part[1], prefix home[part[2]]
			}
		}'
}

# has_no_ring EDGES
has_no_ring() {
	[ -s "$1" ] || die "$1 is empty"
	tsort "$1" >/dev/null
}

planted_faults_are_found() {
	mkdir "$scratch/planted"
	cd "$scratch/planted"
	echo 'void b(void); void a(void) { b(); }' >a.c
	echo 'void a(void); void b(void) { a(); }' >b.c
	gcc -c a.c b.c
	calls nm '' a.o b.o >edges
	refuses loop has_no_ring edges
	echo '#include "b.h"' >a.h
	echo '#include "a.h"' >b.h
	includes . >edges
	refuses loop has_no_ring edges
	touch {1..22}.c
	same "$(crowded_folders . | xargs)" '26 .'
}

kernel_has_no_ring() {
	local build objects

	mapfile -t objects < <(find arch drivers -name '*.c' | sed 's/c$/o/')
	build=$("$lab/build" -s W=1 KCFLAGS=-Werror "${objects[@]}")
	(lock "build-${build##*/}" && cd "$build" && calls "$triplet-nm" '' "${objects[@]}") >"$scratch/kernel"
	includes . | grep -v "^$tool" >>"$scratch/kernel"
	has_no_ring "$scratch/kernel"
}

tool_has_no_ring() {
	local objects

	mapfile -t objects < <(cd $tool && find . -name '*.c' | sed 's/c$/o/')
	"$lab/ctrtrace" host
	(cd "$cache/ctrtrace/host-$(sha256sum <<<"$top" | cut -c-12)" && calls nm $tool/ "${objects[@]}") >"$scratch/tool"
	includes . | grep "^$tool" >>"$scratch/tool"
	has_no_ring "$scratch/tool"
}

need_compiler
check 'planted faults are found' planted_faults_are_found
check 'no folder is crowded' same "$(crowded_folders .)" ''
check 'the kernel code has no ring' kernel_has_no_ring
check 'ctrtrace has no ring' tool_has_no_ring
finish
