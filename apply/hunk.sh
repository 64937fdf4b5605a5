# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2004,SC2034,SC2154
#
# Finding a hunk's place in a file that has drifted. git apply gives up at the
# first changed line of context, and with -C or patch's fuzz the nearest match
# wins, right or wrong. Here a place must be the only one that fits.
#
# A hunk is taken one change at a time, a change being a run of - and + lines.
# These locals of apply_hunk() describe it to the functions below:
#
#   lines           the file; a place is an index into it
#   removed, added  the change
#   before, after   its context, nearest line first
#   scope           the line that opens its function, struct or Kconfig entry
#   expected        where the hunk's header puts it
#   passed          how many lines precede it in the file that the hunk was made for

# Blank lines and lone braces match anywhere, and so prove nothing.
has_words() {
	[[ $1 == *[[:alnum:]]* ]]
}

is_c() {
	[[ $path == *.[chS] ]]
}

is_kconfig() {
	[[ ${path##*/} == Kconfig* ]]
}

# A file that the series added has no vendor's changes in it.
is_ours() {
	! in_tree "$path" || series_adds "$path"
}

# find_line TEXT: sets $hits to the indexes of the lines that equal it.
find_line() {
	local line i=0

	hits=()
	for line in "${lines[@]}"; do
		[[ $line != "$1" ]] || hits+=("$i")
		((++i))
	done
}

# match_side START STEP LINE...: sets $match to 2 if all of these lines are
# there, to 1 if they are as far as a telling one, and otherwise to 0. A hunk
# with no context on one side is at that end of its file.
match_side() {
	local at=$1 step=$2 line

	match=0
	[ $# != 2 ] || ((at < 0 || at >= ${#lines[@]})) || return 0
	for line in "${@:3}"; do
		((at >= 0 && at < ${#lines[@]})) && [[ ${lines[at]} == "$line" ]] || return 0
		! has_words "$line" || match=1
		at=$((at + step))
	done
	match=2
}

# measure PLACE: fails unless the removed lines are there. Sets $above and
# $below to how well the context matches.
measure() {
	local match=2

	(($1 >= 0 && $1 <= ${#lines[@]})) || return
	[ ${#removed[@]} = 0 ] || match_side "$1" 1 "${removed[@]}"
	[ $match = 2 ] || return
	match_side $(($1 - 1)) -1 "${before[@]}"
	above=$match
	match_side $(($1 + ${#removed[@]})) 1 "${after[@]}"
	below=$match
}

# Sets $name to a function's name, so that its arguments may drift, or else to
# as much of the line as a hunk's header keeps.
scope_name() {
	name=${1:0:60}
	name=${name%"${name##*[![:space:]]}"}
	if [[ ${1%%(*}'(' =~ ([A-Za-z0-9_]*[a-z][A-Za-z0-9_]*)\($ && $1 == *'('* ]]; then
		name=${BASH_REMATCH[1]}
	fi
}

# in_scope PLACE: it is not inside some other function or entry than the hunk's.
in_scope() {
	local at name wanted

	if ! is_c; then
		[[ ${removed[0]-${added[0]}} == $'\t'* && ${before[0]:-} != *\\ ]] || return 0
		is_kconfig || [[ ${path##*/} == Makefile* ]] || return 0
	fi
	[ -n "$scope" ] || return 0
	scope_name "$scope"
	wanted=$name
	for ((at = $1 - 1; at >= 0; at--)); do
		case ${lines[at]} in
		['})']* | [A-Za-z_]*';') return 0 ;;
		[A-Za-z_]*)
			scope_name "${lines[at]}"
			[ "$name" != "$wanted" ] || return 0
			is_c && [[ ${lines[at]} =~ ^[A-Za-z0-9_]+: ]] || return
			;;
		esac
	done
}

# add_candidates START STEP LINE...: the places that put the first telling one
# of these lines where the file has it. START is the first one's offset.
add_candidates() {
	local offset=$1 line hits hit

	for line in "${@:3}"; do
		if has_words "$line"; then
			find_line "$line"
			for hit in "${hits[@]}"; do
				((hit < offset)) || candidates[hit - offset]=yes
			done
			return 0
		fi
		offset=$((offset + $2))
	done
}

# Sorts the places by what speaks for them. Of the lines above, the lines
# removed and the lines below, two must match for a place to be pinned.
survey() {
	local candidates=() at above below removes=0

	! has_words "${removed[*]}" || removes=1
	add_candidates 0 1 "${removed[@]}" "${after[@]}"
	[ $removes = 1 ] || add_candidates -1 -1 "${before[@]}"
	for at in "${!candidates[@]}"; do
		measure "$at" || continue
		((above + below != 4)) || exact_anywhere+=("$at")
		in_scope "$at" || continue
		((above + below != 4)) || exact+=("$at")
		(((above > 0) + removes + (below > 0) < 2)) || pinned+=("$at")
		((above == 0)) || held_above+=("$at")
		((below == 0)) || held_below+=("$at")
		((removes == 0)) || bare+=("$at")
	done
}

# only PLACE...: takes the place, if there is just one.
only() {
	[ $# = 1 ] && place=$1
}

# Sets $previous and $next to the nearest lines round $place that are not blank.
look_around() {
	local at

	previous='' next=''
	for ((at = place - 1; at >= 0 && ${#previous} == 0; at--)); do
		previous=${lines[at]}
	done
	for ((at = place; at < ${#lines[@]} && ${#next} == 0; at++)); do
		next=${lines[at]}
	done
}

starts_definition() {
	[[ $1 == [A-Za-z_/]* || $1 == '#define'* ]] && [[ ! $1 =~ ^[A-Za-z0-9_]+: ]]
}

between_definitions() {
	look_around
	[[ $previous == ['}#']* || $previous == [A-Za-z_]*';' ]] && starts_definition "$next"
}

# In C, whole definitions need only one neighbour: the definition that they
# preceded, or the line that they followed unless it is a lone brace.
place_definitions() {
	local previous next text

	printf -v text %s "${added[@]}"
	starts_definition "$text" || return
	{ only "${held_below[@]}" && between_definitions; } ||
		{ only "${held_above[@]}" && between_definitions && has_words "$previous"; }
}

# A vendor's comment at the very place changes nothing. A statement might.
place_at_comment() {
	local line comment='^[[:space:]]*(/\*([^*]|\*+[^*/])*\**/?|\*( .*|/)?|//.*)?$'

	only "${held_below[@]}" && only "${held_above[@]}" && ((place < held_below[0])) || return
	for line in "${lines[@]:place:held_below[0]-place}"; do
		[[ $line =~ $comment ]] || return
	done
}

# Lines that open or close a paragraph stay with it, if it is as it was.
place_in_paragraph() {
	if [[ -z ${after[0]-none} && -n ${added[0]} ]] && has_words "${before[0]:-}"; then
		only "${held_above[@]}" && measure "$place" && ((above == 2)) && [ -z "${lines[place]-none}" ]
	elif [[ -z ${before[0]-none} && -n ${added[-1]} ]] && has_words "${after[0]:-}"; then
		only "${held_below[@]}" && measure "$place" && ((below == 2 && place > 0)) && [ -z "${lines[place - 1]}" ]
	else
		return 1
	fi
}

# Whether the order of the added lines among their neighbours does not matter.
adds_to_list() {
	local line

	is_c || return 0
	for line in "${added[@]}"; do
		[[ -z $line || $line == '#include'* ]] || return
	done
}

# A struct's new members may follow the member that they followed.
place_members() {
	local previous next

	[[ $scope =~ ^struct\ [a-z0-9_]+\ \{$ && ${added[*]} == *';'* ]] || return
	only "${held_above[@]}" && look_around && [[ $previous == $'\t'[!$'\t']*';' ]]
}

adds_kconfig_entry() {
	local text

	printf -v text %s "${added[@]}"
	is_kconfig && [[ $text != [[:space:]]* ]]
}

# A new entry must not split another, nor a continued line.
fits_list() {
	local previous next was=${before[0]:-} is=''

	((place == 0)) || is=${lines[place - 1]}
	[[ $was == *\\ && $is == *\\ || $was != *\\ && $is != *\\ ]] && in_scope "$place" || return
	look_around
	! adds_kconfig_entry || [[ $next != [[:space:]]* ]] || return
	has_right_conditions
}

# Whether the lines beyond this one belong to another list.
ends_list() {
	local conditional='^#? *(if|ifn?def|ifn?eq|else|elif|endif|menu|endmenu|choice|endchoice)( |$)'

	[[ $1 =~ $conditional ]] || { [[ -z $1 && ${added[0]} == [[:space:]]* ]] && ! is_kconfig; }
}

# snap_to_entry STEP: moves $place out of the Kconfig entry that it is in.
snap_to_entry() {
	while ((place > 0 && place < ${#lines[@]})) && [[ ${lines[place]} != [![:space:]]* ]]; do
		place=$((place + $1))
	done
	while [ -z "${added[0]}" ] && ((place > 0)) && [ -z "${lines[place - 1]}" ]; do
		place=$((place - 1))
	done
}

# place_by_neighbour STEP LINE...: next to the nearest of these entries that the
# list still has. STEP is 1 to go after it, and -1 to go before.
place_by_neighbour() {
	local line hits

	for line in "${@:2}"; do
		if has_words "$line" && find_line "$line" && only "${hits[@]}"; then
			place=$((place + ($1 > 0)))
			! adds_kconfig_entry || snap_to_entry "$1"
			{ ! is_c || [[ $line == '#include'* ]]; } && fits_list && return
		fi
		! ends_list "$line" || break
	done
	return 1
}

place_in_list() {
	{ only "${held_below[@]}" && fits_list; } ||
		{ only "${held_above[@]}" && fits_list; } ||
		place_by_neighbour 1 "${before[@]}" ||
		place_by_neighbour -1 "${after[@]}" ||
		{ [ ${#after[@]} = 0 ] && ! is_c && place=${#lines[@]} && fits_list; }
}

# Sets $place, or fails. Only an entry of a list looks further when its best
# place is under the wrong conditions; for the rest, a second best is a wrong one.
find_place() {
	local above below exact=() exact_anywhere=() pinned=() held_above=() held_below=() bare=()

	place=$expected
	if measure "$place" && ((above + below == 4)) && in_scope "$place"; then
		! has_right_conditions || return 0
		survey
	else
		survey
		place_by_context || return
		! has_right_conditions || return 0
	fi
	[ ${#removed[@]} = 0 ] && adds_to_list && place_in_list
}

place_by_context() {
	if only "${exact[@]}" || only "${pinned[@]}"; then
		return 0
	elif is_ours && { only "${exact_anywhere[@]}" || only "${bare[@]}"; }; then
		return 0
	elif [ ${#removed[@]} != 0 ]; then
		! is_c && only "${bare[@]}"
	elif adds_to_list; then
		place_in_list
	else
		place_at_comment || place_in_paragraph || place_definitions || place_members
	fi
}

# Makes these lines, which now stand in the file, context for the next change.
pass_lines() {
	local line

	for line; do
		before=("$line" "${before[@]}")
		[[ $line != [A-Za-z_]* ]] || scope=$line
		expected=$((expected + 1)) passed=$((passed + 1))
	done
}

# Reads the change at ${hunk[n]}, and moves $n past it.
read_change() {
	local line

	removed=() added=() after=()
	while [[ ${hunk[n]:-} == [-+]* ]]; do
		line=${hunk[n++]}
		if [[ $line == -* ]]; then
			removed+=("${line:1}")
		else
			added+=("${line:1}")
		fi
	done
	for line in "${hunk[@]:n}"; do
		[[ $line == +* ]] || after+=("${line:1}")
	done
}

# Most hunks are in our own files, which stand as the hunk expects. Those need no search.
apply_as_written() {
	local line old=() new=() wanted found

	for line in "${hunk[@]:1}"; do
		[[ $line == +* ]] || old+=("${line:1}")
		[[ $line == -* ]] || new+=("${line:1}")
	done
	((expected >= 0 && ${#old[@]} > 0 && expected + ${#old[@]} <= ${#lines[@]})) || return
	printf -v wanted '%s\n' "${old[@]}"
	printf -v found '%s\n' "${lines[@]:expected:${#old[@]}}"
	[ "$found" = "$wanted" ] || return
	printf -v text '%s\n' "${lines[@]:0:expected}" "${new[@]}" "${lines[@]:expected+${#old[@]}}"
	patched_text[$path]=$text
}

# apply_hunk PATH HUNK: changes ${patched_text[PATH]}, or fails and leaves the
# change that has no place in $misfit, and the reason in $objection.
apply_hunk() {
	local path=$1 text hunk n=1 start
	local lines removed added before=() after scope expected passed place

	# Through a file, since bash reads a here-string's pipe one byte at a time.
	printf %s "${patched_text[$path]}" >"$work/lines"
	mapfile -t lines <"$work/lines"
	mapfile -t hunk <<<"$2"
	[[ ${hunk[0]} =~ ^@@\ -([0-9]+)[^+]*\+([0-9]+)[^@]*@@\ ?(.*) ]]
	expected=$((BASH_REMATCH[1] - 1)) passed=$((BASH_REMATCH[2] - 1)) scope=${BASH_REMATCH[3]}
	! { is_ours && apply_as_written; } || return 0
	while ((n < ${#hunk[@]})); do
		if [[ ${hunk[n]} == [-+]* ]]; then
			start=$((n > 4 ? n - 3 : 1))
			read_change
			misfit=("${hunk[0]}" "${hunk[@]:start:n+3-start}")
			objection='this change has no sure place there.'
			find_place || return
			lines=("${lines[@]:0:place}" "${added[@]}" "${lines[@]:place+${#removed[@]}}")
			expected=$place
			pass_lines "${added[@]}"
		else
			pass_lines "${hunk[n]:1}"
			n=$((n + 1))
		fi
	done
	printf -v text '%s\n' "${lines[@]}"
	patched_text[$path]=$text
}
