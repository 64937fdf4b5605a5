#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# git am, quilt, b4 and patch give what apply.sh gives.

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

need quilt b4 patch

# reference KERNEL: what apply.sh makes of that tree.
reference() {
	if [ ! -f "$scratch/reference-$1" ]; then
		git_tree "$1"
		run_apply "$tree"
		files_of "$tree" >"$scratch/reference-$1"
	fi
}

matches_reference() {
	files_of "$tree" | diff "$scratch/reference-$1" -
}

quilt_push() {
	(cd "$tree" && QUILT_PATCHES=$1 quilt --quiltrc - push -aq --fuzz=0)
}

with_git_am() {
	reference 7.3
	git_tree
	git -C "$tree" am -q "${patches[@]}"
	matches_reference 7.3
}

with_quilt() {
	reference 7.3
	plain_tree
	quilt_push "$project/patches"
	matches_reference 7.3
}

# With a local mailbox and no attestation, b4 has nothing to look up.
with_b4() {
	local cover

	reference 7.3
	git_tree
	git -C "$tree" config b4.attestation-policy off
	cat "$project"/patches/*.cover "${patches[@]}" >"$scratch/series.mbox"
	for cover in "$project"/patches/*.cover; do
		(cd "$tree" && XDG_CACHE_HOME=$scratch XDG_DATA_HOME=$scratch b4 --offline-mode shazam \
			-m "$scratch/series.mbox" "$(basename "$cover" .cover)@perf-trace-counters.invalid")
	done
	same "$(git -C "$tree" rev-list --count stock..)" ${#patches[@]}
	matches_reference 7.3
}

export_for_5_10() {
	reference 5.10
	[ ! -d "$scratch/flat" ] || return 0
	plain_tree 5.10
	run_apply --export "$scratch/flat" "$tree"
}

export_with_git_am() {
	export_for_5_10
	git_tree 5.10
	git -C "$tree" am -q "$scratch"/flat/*.patch
	matches_reference 5.10
	git -C "$tree" log --format=%B stock.. >"$log"
	said '^\[backport: .*\]$'
	same "$(grep -c Upstream-Status "$log")" 0
}

export_with_quilt() {
	export_for_5_10
	plain_tree 5.10
	quilt_push "$scratch/flat"
	matches_reference 5.10
}

# As Buildroot does it. Yocto asks for the status line.
export_with_patch() {
	local name

	export_for_5_10
	plain_tree 5.10
	while read -r name; do
		grep -qx 'Upstream-Status: Pending' "$scratch/flat/$name"
		patch -F0 -g0 -p1 -E --no-backup-if-mismatch -d "$tree" -t -N -s <"$scratch/flat/$name"
	done <"$scratch/flat/series"
	matches_reference 5.10
}

check 'git am patches/*.patch' with_git_am
check 'quilt push -a' with_quilt
check 'b4 shazam' with_b4
check 'the export for 5.10, with git am' export_with_git_am
check 'the export for 5.10, with quilt' export_with_quilt
check 'the export for 5.10, with patch' export_with_patch
finish
