# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
#
# The only code that writes outside $work.

# last_step COMMAND...: runs it to its end, whatever signal comes. It gets a
# process group of its own, since git drops its locks on a Ctrl-C even when it
# was started with that signal ignored.
last_step() {
	local status=0

	trap '' HUP INT TERM
	set -m
	"$@" </dev/null >"$work/error" 2>&1 &
	set +m
	wait $! || status=$?
	return $status
}

# Notes what put_back() needs: the files that will change, and the directories
# that will be new, each before its parent.
save_files() {
	local path

	saved=() new_directories=()
	for path in "${!patched_mode[@]}"; do
		if [ -e "$path" ]; then
			cp -p -- "$path" "$work/saved-${#saved[@]}"
			saved+=("$path")
		fi
		while [[ $path == */* && ! -e ${path%/*} ]]; do
			path=${path%/*}
			new_directories+=("$path")
		done
	done
}

# After a write that failed, as on a full disk.
put_back() {
	local path i status=0

	for path in "${!patched_mode[@]}"; do
		in_tree "$path" || [ ! -e "$path" ] || rm -f -- "$path" || status=2
	done
	for path in "${new_directories[@]}"; do
		rmdir -- "$path" 2>/dev/null || true
	done
	for i in "${!saved[@]}"; do
		path=${saved[i]}
		[[ $path != */* ]] || mkdir -p -- "${path%/*}" || status=2
		[[ -e $path && $(<"$path") == "$(<"$work/saved-$i")" ]] ||
			{ rm -f -- "$path" && cp -p -- "$work/saved-$i" "$path"; } || status=2
	done
	return $status
}

# write_tree COMMAND: a last step that either succeeds or is taken back.
write_tree() {
	local cause

	save_files
	last_step "$1" && return
	mapfile -t cause <"$work/error"
	put_back && refuse "cannot write to $tree:" "${cause[@]}"
	printf '%s\n' "apply.sh: cannot write to $tree, nor put all of its files back:" "${cause[@]}" \
		"Check these: ${!patched_mode[*]}" >&2
	exit 1
}

check_out() {
	tree_git read-tree --no-recurse-submodules -m -u "$@"
}

move_head() {
	# read-tree takes a file whose time alone has changed for a modified one.
	tree_git update-index -q --ignore-submodules --refresh || true
	check_out "$head" "$tip" || return
	tree_git update-ref -m 'apply.sh: perf-trace-counters' HEAD "$tip" "$head" && return
	check_out "$tip" "$head"
	return 1
}

commit_series() {
	tip=$(import_commits tree_git) || refuse "cannot write commits to the repository of $tree."
	write_tree move_head
}

patch_files() {
	cp "$work/undo" "$undo_file" && plain_git /dev/null apply --whitespace=nowarn "$work/redo" && return
	rm -f "$undo_file"
	return 1
}

write_files() {
	local n=1

	undo_file=perf-trace-counters.undo
	while [[ -e $undo_file || -L $undo_file ]]; do
		undo_file=perf-trace-counters.undo.$((++n))
	done
	import_aside
	own_git diff-tree -p "$tip~$commits" "$tip" >"$work/redo"
	own_git diff-tree -p "$tip" "$tip~$commits" >"$work/undo"
	write_tree patch_files
}

# Yocto's checks want an Upstream-Status line. Below the "---" it stays out of
# the commit.
print_patch() {
	echo 'From 0000000000000000000000000000000000000000 Mon Sep 17 00:00:00 2001'
	own_git log -1 --format='From: %an <%ae>%nDate: %aD%nSubject: [PATCH] %s%n%n%b---' "$1"
	printf 'Upstream-Status: Pending\n\n'
	own_git diff-tree -p --stat=72 --summary --abbrev=12 "$1^" "$1"
}

copy_export() {
	local file

	mkdir -p "$export_dir" && cp "$work"/export/* "$export_dir" && return
	for file in "${chosen[@]}" series; do
		rm -f "$export_dir/$file"
	done
	return 1
}

export_series() {
	local i

	import_aside
	mkdir "$work/export"
	for i in "${!chosen[@]}"; do
		print_patch "$tip~$((commits - 1 - i))" >"$work/export/${chosen[i]}"
	done
	printf '%s\n' "${chosen[@]}" >"$work/export/series"
	last_step copy_export || refuse "cannot write to $export_dir:" "$(<"$work/error")"
}
