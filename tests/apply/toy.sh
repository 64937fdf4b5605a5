# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# A toy series on a toy tree, for the checks that need a case of their own.

# shellcheck source=common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"

new_toy() {
	rm -rf "$tree" "$project/patches" "$project/series"
	mkdir -p "$tree"/{arch,kernel} "$project/patches/backports"
	printf 'VERSION = 6\nPATCHLEVEL = 6\n' >"$tree/Makefile"
	touch "$tree/Kbuild" "$project/patches/conditions"
}

# put PATH TEXT: writes a file of the tree. TEXT has printf's escapes.
put() {
	mkdir -p "$(dirname "$tree/$1")"
	printf %b "$2" >"$tree/$1"
}

# holds PATH TEXT
holds() {
	printf %b "$2" | diff -u - "$tree/$1"
}

# diff_between PATH OLD NEW: with an empty OLD, the file is new.
diff_between() {
	rm -rf "$scratch/a" "$scratch/b"
	mkdir -p "$(dirname "$scratch/a/$1")" "$(dirname "$scratch/b/$1")"
	[ -z "$2" ] || printf %b "$2" >"$scratch/a/$1"
	printf %b "$3" >"$scratch/b/$1"
	{ plain_git -C "$scratch" diff --no-index --no-prefix a b || true; } | sed 's|^diff --git b/|diff --git a/|'
}

# toy_patch NAME: adds a patch, whose diffs come on stdin.
toy_patch() {
	echo "$1.patch" >>"$project/series"
	{
		printf '%s\n' "From: $identity" 'Date: Fri, 25 Dec 2026 00:00:00 +0000' "Subject: [PATCH] $1" '' Why. ---
		cat
	} >"$project/patches/$1.patch"
}
