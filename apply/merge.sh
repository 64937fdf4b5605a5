# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2004,SC2034,SC2154
#
# Merging what a release changes with what the user has changed. Our own files
# go through git's merge. The kernel's go through apply_hunk(), which also takes
# a change right beside the user's, and minds the conditions.

# By path: the file as this release would have it, had the user changed nothing.
declare -A new_text new_mode
# By path: one of our own files, with the user's changes carried over.
declare -A carried_text carried_mode
# By path: where this release has moved a file that the user changed.
declare -A moved_to
conflicts=()

# add_conflict PATH WHAT [LINE]...
add_conflict() {
	local lines=("${@:3:24}")

	conflicts+=("$1: $2" "${lines[@]/#/    }")
}

want_any_conditions() {
	wanted=$conditions$'\n'
}

# The conditions of the same lines in ${new_text[$path]}, or mainline's.
want_new_conditions() {
	local conditions=$conditions key reference

	if [ ${#added[@]} != 0 ]; then
		mapfile -t -n $((passed + 1)) reference <<<"${new_text[$path]}"
		find_conditions "${reference[@]:0:passed}"
	fi
	name_change
	wanted=$conditions$'\n'${mainline_conditions[$key]:-}
}

# apply_difference PATH OLD_TEXT NEW_TEXT: as apply_hunk(), for all that differs.
apply_difference() {
	local i edit_path=() edit_mode=() edit_text=() edit_source=()

	printf '%s\n' "${2%$'\n'}" >"$work/old"
	printf '%s\n' "${3%$'\n'}" >"$work/new"
	(cd "$work" && plain_git /dev/null diff --no-index --text old new >difference) && return
	read_edits upgrade "$work/difference"
	for ((i = ${#edit_text[@]} - 1; i >= 0; i--)); do
		apply_hunk "$1" "${edit_text[i]%$'\n'}" || return
	done
}

merge_kernel_file() {
	local misfit objection want_conditions=want_new_conditions

	patched_mode[$1]=${stock_mode[$1]} patched_text[$1]=${stock_text[$1]}
	apply_difference "$1" "${left_text[$1]}" "${new_text[$1]}" || add_conflict "$1" "$objection" "${misfit[@]}"
}

# merge_own_file PATH NEW_PATH
merge_own_file() {
	local text lines at=0 where=''

	printf %s "${stock_text[$1]}" >"$work/yours"
	printf %s "${left_text[$1]}" >"$work/old"
	printf %s "${new_text[$2]}" >"$work/new"
	if plain_git /dev/null merge-file -q -L yours -L old -L "release $release" "$work"/{yours,old,new}; then
		slurp text "$work/yours"
		carried_text[$2]=$text carried_mode[$2]=${new_mode[$2]}
		[ "${stock_mode[$1]}" = "${left_mode[$1]}" ] || carried_mode[$2]=${stock_mode[$1]}
		return
	fi
	mapfile -t lines <"$work/yours"
	while [[ ${lines[at]-'<<<<<<< yours'} != '<<<<<<< yours' ]]; do
		at=$((at + 1))
	done
	[ "$1" = "$2" ] || where=", which is now $2"
	add_conflict "$1$where" 'you and this release changed the same lines.' "${lines[@]:at > 3 ? at - 3 : 0}"
}

is_edited() {
	in_tree "$1" || true
	[[ ${stock_mode[$1]} != "${left_mode[$1]}" || ${stock_text[$1]} != "${left_text[$1]}" ]]
}

# git pairs the files by their contents, so they go by numbers here.
find_moves() {
	local path paths=() status from to

	mkdir "$work"/{gone,added}
	for path in "${!new_mode[@]}"; do
		if [[ -z ${new_mode[$path]} ]] && is_edited "$path"; then
			printf %s "${left_text[$path]}" >"$work/gone/${#paths[@]}"
		elif [[ -z ${left_mode[$path]:-} ]] && ! in_tree "$path"; then
			printf %s "${new_text[$path]}" >"$work/added/${#paths[@]}"
		fi
		paths+=("$path")
	done
	(cd "$work" && plain_git /dev/null diff --no-index -l0 --find-renames=30% --name-status gone added >moves) || true
	while read -r status from to; do
		[[ $status != R* ]] || moved_to[${paths[${from##*/}]}]=${paths[${to##*/}]}
	done <"$work/moves"
}

take_new_file() {
	in_tree "$1" || true
	[[ ${new_mode[$1]} != "${stock_mode[$1]}" || ${new_text[$1]} != "${stock_text[$1]}" ]] || return 0
	patched_mode[$1]=${new_mode[$1]} patched_text[$1]=${new_text[$1]}
}

merge_file() {
	if [ -z "${left_mode[$1]:-}" ]; then
		take_new_file "$1"
	elif [[ ${new_mode[$1]} == "${left_mode[$1]}" && ${new_text[$1]} == "${left_text[$1]}" ]]; then
		return 0
	elif ! is_edited "$1"; then
		take_new_file "$1"
	elif ! in_tree "$1"; then
		[[ -z ${new_mode[$1]} && -z ${moved_to[$1]:-} ]] ||
			add_conflict "$1" 'you removed this file, and this release changes it.'
	elif [ -n "${before_mode[$1]}" ]; then
		merge_kernel_file "$1"
	elif [[ -n ${new_mode[$1]} || -n ${moved_to[$1]:-} ]]; then
		take_new_file "$1"
		merge_own_file "$1" "${moved_to[$1]:-$1}"
	else
		add_conflict "$1" 'you changed this file, and this release removes it.'
	fi
}

# Sets ${patched_text[]} and ${carried_text[]} for the files that have to change.
merge_files() {
	local path

	find_moves
	for path in "${!new_mode[@]}"; do
		merge_file "$path"
	done
	[ ${#conflicts[@]} = 0 ] ||
		refuse "conflict: your changes do not merge with release $release in" "${conflicts[@]}" \
			"Take those changes back in a commit, upgrade, and make them again." \
			"'git log -p -- FILE' shows them."
}
