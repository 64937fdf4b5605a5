#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# How the parts depend on each other, and patches on the earlier ones.

# shellcheck source=toy.sh
. "$(dirname "$0")/toy.sh"

set_up() {
	local name

	new_toy
	for name in 0010-common 0110-counters 0310-coresight 0410-mali; do
		diff_between "${name#*-}.c" '' 'first\n' | toy_patch "$name-file"
	done
}

# gives FILES OPTION...
gives() {
	run_apply "${@:2}" "$tree"
	same "$(cd "$tree" && echo *.c)" "$1"
}

follows_its_users() {
	set_up
	gives 'common.c coresight.c counters.c' --skip mali
	set_up
	gives 'common.c mali.c' --skip counters,coresight
	set_up
	gives coresight.c --skip counters,mali
	gives 'common.c coresight.c mali.c' --skip counters,coresight
	gives 'common.c coresight.c counters.c mali.c' --skip coresight,mali
	said '^Applied 1 patch \(counters\)'
	turned_down 'is already applied' "$tree"
	turned_down "no part 'common'" --skip common "$tree"
}

not_for_an_omitted_part() {
	set_up
	printf '%s\n' 'Subject: too old' 'If: Kbuild exists' 'Omit: part' >"$project/patches/backports/0410-old.patch"
	gives coresight.c --skip counters
}

lines_changed_later() {
	set_up
	diff_between mali.c 'first\n' 'first\nsecond\n' | toy_patch 0420-mali-more
	diff_between mali.c 'first\nsecond\n' 'first\nthird\n' | toy_patch 0430-mali-other
	run_apply "$tree"
	holds mali.c 'first\nthird\n'
	turned_down 'is already applied' "$tree"
}

# removes BEFORE AFTER: the last patch only removes lines.
removes() {
	set_up
	diff_between mali.c 'first\n' "$1" | toy_patch 0420-mali-more
	run_apply "$tree"
	diff_between mali.c "$1" "$2" | toy_patch 0430-mali-less
	turned_down 'is already partly applied' "$tree"
	set_up
	diff_between mali.c 'first\n' "$1" | toy_patch 0420-mali-more
	diff_between mali.c "$1" "$2" | toy_patch 0430-mali-less
	run_apply "$tree"
	holds mali.c "$2"
	turned_down 'is already applied' "$tree"
}

check 'common goes in once, with counters or mali' follows_its_users
check 'common stays out with a part that the tree cannot take' not_for_an_omitted_part
check 'a patch whose lines a later one changed counts as applied' lines_changed_later
check 'a removed line may be elsewhere in the file' removes 'twice\na\nb\nc\nd\ntwice\ne\n' 'twice\na\nb\nc\nd\ne\n'
check 'a removed last line may be elsewhere in the file' removes 'twice\na\nb\nc\nd\ntwice\n' 'twice\na\nb\nc\nd\n'
finish
