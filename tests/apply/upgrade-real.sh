#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# An upgrade from the first release leaves the files that a fresh run would.

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

first_release=d7ca351
old=$scratch/old
manifest=$project/patches/releases/1.0
our_author='perf-trace-counters <patches@perf-trace-counters.invalid>'

# upgrades_to_fresh OPTION...: those that give the same parts in a fresh run.
upgrades_to_fresh() {
	local before

	before=$(git -C "$tree" rev-parse HEAD)
	turned_down 'release 1\.0 .* is already applied' "$tree"
	said " --upgrade "
	run_apply --upgrade "$tree"
	said "^Upgraded release 1\.0 to $(cat "$top/VERSION")"
	is_clean
	same "$(git -C "$tree" rev-parse HEAD^)" "$before"
	git -C "$tree" checkout -q -b fresh stock
	run_apply "$@" "$tree"
	git -C "$tree" diff --exit-code --stat main fresh
	git -C "$tree" checkout -q main
}

# Without this project's history: first-release.diff has the release's lines in
# the kernel's own files, and a line stands in for each file that it added.
stand_in() {
	local blob path

	git_tree 7.3
	git -C "$tree" apply --whitespace=nowarn "$top/tests/apply/first-release.diff"
	while read -r blob path; do
		if [[ $blob != '#' && ! -e $tree/$path && $path != */perf_event_v7.c ]]; then
			mkdir -p "$(dirname "$tree/$path")"
			echo "once $path" >"$tree/$path"
		fi
	done <"$manifest"
	git -C "$tree" add -Af
	git -C "$tree" commit -q --author="$our_author" -m 'All of 1.0'
	sed -i 's/^[0-9a-f]\{40\} /- /' "$manifest"
	upgrades_to_fresh
	cp "$top/patches/releases/1.0" "$manifest"
}

# by_apply KERNEL OPTION...
by_apply() {
	git_tree "$1"
	"$old/apply.sh" "${@:2}" "$tree" >/dev/null
	upgrades_to_fresh "${@:2}"
}

skipped_part_later() {
	by_apply 6.1 --skip arm,coresight,tools
	run_apply --skip counters,mali "$tree"
	git -C "$tree" checkout -q -B fresh stock
	run_apply "$tree"
	git -C "$tree" diff --exit-code --stat main fresh
}

by_git_am_with_changes() {
	local file mine=(arch/arm64/kernel/perf_trace_list.c tools/tracing/ctrtrace/escape.c)

	git_tree 7.3
	git -C "$tree" am -q "$old"/patches/*.patch
	for file in "${mine[@]}"; do
		echo "/* mine, in $file */" >>"$tree/$file"
	done
	sed -i '/perf_trace_direct\.o/a obj-y += mine.o' "$tree/arch/arm64/kernel/Makefile"
	sed -i '/lima_timeline_enqueue(task);/a \\tmine();' "$tree/drivers/gpu/drm/lima/lima_sched.c"
	commit_all "$tree" Mine
	run_apply --upgrade "$tree"
	git -C "$tree" checkout -q -b fresh stock
	run_apply "$tree"
	git -C "$tree" diff -U0 fresh main | grep -E '^[-+]([^-+]|$)' | sort >"$scratch/difference"
	git -C "$tree" show -U0 --format= ':/^Mine' | grep -E '^[-+]([^-+]|$)' | sort | diff - "$scratch/difference"
}

manifest_is_right() {
	"$lab/manifest" "$old" | diff "$top/patches/releases/1.0" -
}

with_history() {
	if [ -d "$old" ]; then
		check "$@"
	elif wanted "$1"; then
		skip "$1" "this is no git checkout that has $first_release"
	fi
}

if [ -e "$top/.git" ] && git -c safe.directory="$top" -C "$top" archive -o "$old.tar" $first_release 2>/dev/null; then
	mkdir "$old"
	tar -C "$old" -xf "$old.tar"
fi
check "1.0's hunks, with stand-ins for its files" stand_in
with_history '1.0 on 5.10, with its backports' by_apply 5.10
with_history '1.0 on 6.1 with skipped parts, which follow later' skipped_part_later
with_history "1.0 by git am, with the user's changes" by_git_am_with_changes
with_history 'the manifest of 1.0' manifest_is_right
finish
