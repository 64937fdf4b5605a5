# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
#
# Trees that must be left alone, and what to tell their owners.

oldest_major=5 oldest_minor=10

require_kernel() {
	local makefile='' pattern=$'(^|\n)VERSION *= *([0-9]+)[[:space:]]+PATCHLEVEL *= *([0-9]+)'

	[ -d "$tree" ] || refuse "$tree is not a directory, so not a Linux source tree."
	cd -P "$tree" || refuse "cannot enter $tree."
	tree=$PWD
	[ ! -f Makefile ] || slurp makefile Makefile
	[[ -f Kbuild && -d arch && -d kernel && $makefile =~ $pattern ]] ||
		refuse "$tree is not a Linux source tree." \
			'Name the directory that holds Kbuild, arch/ and kernel/, not a build directory.'
	version=${BASH_REMATCH[2]}.${BASH_REMATCH[3]}
	((10#${version%.*} * 1000 + 10#${version#*.} >= oldest_major * 1000 + oldest_minor)) ||
		refuse "Linux $version is too old: the series needs $oldest_major.$oldest_minor or later."
}

require_empty_export_dir() {
	local entry

	[[ ! -e $export_dir || -d $export_dir ]] || refuse "$export_dir is not a directory."
	for entry in "$export_dir"/*; do
		[[ ! -e $entry && ! -L $entry ]] ||
			refuse "$export_dir is not empty." 'Name a new directory, or empty this one.'
	done
}

require_quiet_repository() {
	local git_dir state command changes

	git_dir=$(tree_git rev-parse --absolute-git-dir)
	for state in rebase-apply/applying:am rebase-apply:rebase rebase-merge:rebase \
		MERGE_HEAD:merge CHERRY_PICK_HEAD:cherry-pick REVERT_HEAD:revert; do
		command=${state#*:}
		[ ! -e "$git_dir/${state%:*}" ] ||
			refuse "a git $command is under way in $tree." \
				"Finish it with 'git $command --continue', or drop it with 'git $command --abort'."
	done
	[ ! -e "$git_dir/index.lock" ] ||
		refuse "another git is at work in $tree." "If none is, remove $git_dir/index.lock."
	tree_git status --porcelain --untracked-files=no --ignore-submodules -- . >"$work/status" ||
		refuse "git status failed in $tree."
	mapfile -t -n 10 changes <"$work/status"
	[ ${#changes[@]} = 0 ] ||
		refuse "$tree has uncommitted changes, among them:" "${changes[@]}" \
			"Commit them, or put them aside with 'git stash'."
}

# git status shows neither an ignored file nor a change under assume-unchanged,
# and git would write over the first without a word.
require_files_as_committed() {
	local path

	for path in "${!patched_mode[@]}"; do
		[[ -e $tree/$path || -L $tree/$path ]] || continue
		in_tree "$path" ||
			refuse "the series adds $path, and an untracked file is in its place." 'Move it away.'
		[ "$(tree_git hash-object -- "$path")" = "${stock_blob[$path]}" ] ||
			refuse "$path has uncommitted changes, which git was told to overlook." \
				"See 'git update-index --no-assume-unchanged' and '--no-skip-worktree'."
	done
}

# A later patch may have changed the lines of an earlier one, and so vouches for it.
require_not_applied() {
	local i patch part present=() options=()
	local -A has=() lacks=()

	for ((i = ${#chosen[@]} - 1; i >= 0; i--)); do
		patch=${chosen[i]} part=${part_of[${chosen[i]}]}
		load_patch "$patch"
		if is_applied || is_applied_with_spent_fixups "$patch" || { [ -n "${has[$part]:-}" ] && ! adds_files; }; then
			present=("${patch%.patch}" "${present[@]}")
			has[$part]=yes
		else
			lacks[$part]=yes
		fi
	done
	[ ${#present[@]} != 0 ] || return 0
	[ ${#lacks[@]} != 0 ] || refuse "the series is already applied to $tree."
	for part in "${parts[@]}"; do
		[ -z "${has[$part]:-}" ] || options+=(--skip "$part")
	done
	refuse "the series is already partly applied to $tree, which has:" "${present[@]}" \
		'To complete those parts, or bring them to this release, add --upgrade.' \
		"To add only the other parts: ${options[*]}"
}

# refuse_conflict PATCH SOURCE PATH WHAT [HUNK_LINE]...
refuse_conflict() {
	local patch=$1 part=${part_of[$1]} hunk=("${@:5:24}") where=$1 skip=()

	[ -n "$upgrading" ] || skip=("To do without this part, add --skip ${part/common/counters,mali}.")
	[ "$2" = "$patch" ] || where+=", in its backport ${2##*/},"
	refuse "conflict: $where does not apply to $3: $4" "${hunk[@]/#/  }" \
		"${skip[@]}" \
		"To keep the part, bring that file closer to mainline's, or write a fix-up for your" \
		"tree as $project/patches/backports/README.md describes."
}
