# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
#
# Choosing the fix-ups that a tree needs; patches/backports/README.md has their
# format. One goes by its path under patches/.

# By patch: its chosen fix-ups. By patch or part: why the tree cannot take it.
declare -A fixups_of omitted
# By patch: the other fix-ups, if they change a file that ruled them out.
declare -A spent_fixups_of
# By fix-up: its subject, and its Drop, Rename and Move lines.
declare -A fixup_subject fixup_drops fixup_renames fixup_moves

bad_fixup() {
	refuse "patches/$1 is not a valid fix-up: $2."
}

# probe FIXUP CONDITION
probe() {
	local path verb text

	read -r path verb text <<<"$2"
	case $verb:$text in
	exists:) in_tree "$path" ;;
	missing:) ! in_tree "$path" ;;
	has:?*) tree_has "$path" "$text" ;;
	lacks:?*) ! tree_has "$path" "$text" ;;
	*) bad_fixup "$1" "'If: $2' is not PATH and then exists, missing, has TEXT or lacks TEXT" ;;
	esac
}

# consider_fixup FIXUP PATCH
consider_fixup() {
	local key value probes=0 wanted=yes omit='' text failed=''

	while read -r key value && [[ -n $key && $key != --- ]]; do
		case $key$value in
		Subject:?*) fixup_subject[$1]=$value ;;
		If:?*)
			probes=$((probes + 1))
			probe "$1" "$value" || wanted='' failed=${value%% *}
			;;
		Drop:?*) fixup_drops[$1]+=$value$'\n' ;;
		Rename:?*' '?*' '?*) fixup_renames[$1]+=$value$'\n' ;;
		Move:?*' '?*) fixup_moves[$1]+=$value$'\n' ;;
		Omit:patch) omit=$2 ;;
		Omit:part) omit=${part_of[$2]} ;;
		*) bad_fixup "$1" "'$key $value' is not a header" ;;
		esac
	done <"$project/patches/$1"
	[[ -n ${fixup_subject[$1]:-} && $probes != 0 ]] || bad_fixup "$1" 'it needs a Subject and an If'
	if [ -n "$wanted" ] && [ -n "$omit" ]; then
		omitted[$omit]=${omitted[$omit]:-${fixup_subject[$1]}}
	elif [ -n "$wanted" ]; then
		fixups_of[$2]+=" $1"
	else
		slurp text "$project/patches/$1"
		[[ $text != *$'\n'"+++ b/$failed"$'\n'* ]] || spent_fixups_of[$2]+=" $1"
	fi
}

choose_fixups() {
	local file name patch

	for file in "$project"/patches/backports/*.patch; do
		[ -e "$file" ] || continue
		name=${file##*/}
		[[ $name =~ ^[0-9]+-[A-Za-z0-9._-]+$ ]] || bad_fixup "backports/$name" 'its name is not NUMBER-TOPIC.patch'
		patch=${patch_numbered[${name%%-*}]:-}
		# A user may have taken a patch out of the series.
		[[ -z $patch || -n ${skipped[${part_of[$patch]}]:-} ]] || consider_fixup "backports/$name" "$patch"
	done
}

# select_edits FIXUP PATH TEXT: sets $selected to the loaded patch's edits of
# PATH that have TEXT in them.
select_edits() {
	local i

	selected=()
	for i in "${!edit_path[@]}"; do
		[[ ${edit_path[i]} != "$2" || ${edit_text[i]} != *"$3"* ]] || selected+=("$i")
	done
	[ ${#selected[@]} != 0 ] || bad_fixup "$1" "its patch has no hunk in $2${3:+ with the text $3}"
}

drop_edits() {
	local path text selected i

	while read -r path text && [ -n "$path" ]; do
		select_edits "$1" "$path" "$text"
		for i in "${selected[@]}"; do
			unset 'edit_path[i]' 'edit_mode[i]' 'edit_text[i]' 'edit_source[i]'
		done
	done <<<"${fixup_drops[$1]:-}"
}

rename_in_edits() {
	local path old new selected i

	while read -r path old new && [ -n "$path" ]; do
		select_edits "$1" "$path" "$old"
		for i in "${selected[@]}"; do
			edit_text[i]=${edit_text[i]//"$old"/"$new"}
		done
	done <<<"${fixup_renames[$1]:-}"
}

move_edits() {
	local from to text selected i

	while read -r from to text && [ -n "$from" ]; do
		select_edits "$1" "$from" "$text"
		for i in "${selected[@]}"; do
			edit_path[i]=$to
		done
	done <<<"${fixup_moves[$1]:-}"
}
