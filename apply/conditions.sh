# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
#
# The conditions that a line is under: those of make, Kconfig and cpp. A change
# inside a vendor's conditional would apply, and then silently not be built.
#
# The readers below take one logical line, and keep the conditionals that are
# open in the array $open.

# By "PATH<tab>FIRST LINE" of a change: its conditions in each mainline tree,
# one tree a line. A change that is under none in any tree has no entry.
declare -A mainline_conditions

read_conditions() {
	local path line conditions

	[ -r "$project/patches/conditions" ] || refuse 'patches/conditions is missing.'
	while IFS=$'\t' read -r path line conditions; do
		[[ $path == '#'* ]] || mainline_conditions[$path$'\t'$line]+=$conditions$'\n'
	done <"$project/patches/conditions"
}

# squeeze TEXT: sets $words to it, with one space between words.
squeeze() {
	local -
	local list

	set -f
	# shellcheck disable=SC2206
	list=($1)
	words=${list[*]}
}

open_condition() {
	local words

	squeeze "$1"
	open+=("$words")
}

extend_condition() {
	local words

	squeeze "$1"
	[ ${#open[@]} = 0 ] || open[-1]+=", $words"
}

close_condition() {
	[ ${#open[@]} = 0 ] || unset 'open[-1]'
}

read_make_line() {
	local line=${1%%#*} directive='^[[:space:]]*(override +|export +)?(ifn?def|ifn?eq|else|endif|define|endef)([[:space:](]|$)'

	[[ $line =~ $directive ]] || return 0
	case ${BASH_REMATCH[2]}:${open[*]: -1} in
	define:*) open_condition "define ${line#*define}" ;;
	endef:*) close_condition ;;
	*:define*) ;;
	if*) open_condition "$line" ;;
	else:*) extend_condition "$line" ;;
	endif:*) close_condition ;;
	esac
}

# A help text ends at the first line that is indented less than its own first.
in_help_text() {
	local indent=${1%%[![:space:]]*}

	[[ $1 == *[![:space:]]* ]] || return 0
	while [[ $indent == *$'\t'* ]]; do
		indent=${indent/$'\t'/        }
	done
	help_indent=${help_indent:-${#indent}}
	((${#indent} != 0 && ${#indent} >= help_indent))
}

read_kconfig_line() {
	local line=${1%%#*}

	[[ $state != help ]] || ! in_help_text "$1" || return 0
	[[ $state != help ]] || state=
	[[ $line =~ ^[[:space:]]*([a-z-]+) ]] || return 0
	case ${BASH_REMATCH[1]} in
	if) open_condition "$line" && state= ;;
	menu | choice) open_condition "$line" && state=menu ;;
	endif | endmenu | endchoice) close_condition && state= ;;
	depends | visible) [[ $state != menu ]] || extend_condition "$line" ;;
	help | ---help---) state=help help_indent= ;;
	config | menuconfig | comment | source) state= ;;
	esac
}

# Sets $line to the code in a line of C, and $state to whether a comment stays open.
strip_comments() {
	local rest=$1 token='^([^"/'\'']+|"([^"\]|\\.)*"|'\''([^'\''\]|\\.)*'\''|.)'

	line=
	while [ -n "$rest" ]; do
		case $state:$rest in
		comment:*'*/'*) rest=${rest#*'*/'} state= ;;
		comment:* | ://*) return 0 ;;
		:'/*'*) rest=${rest:2} state=comment ;;
		*) [[ $rest =~ $token ]] && line+=${BASH_REMATCH[0]} rest=${rest:${#BASH_REMATCH[0]}} ;;
		esac
	done
}

read_c_line() {
	local line

	[[ $1 == *'#'* || $1 == *'/*'* || $1 == *'*/'* ]] || return 0
	strip_comments "$1"
	[[ $line =~ ^[[:space:]]*#[[:space:]]*(if|el|endif)(.*) ]] || return 0
	case ${BASH_REMATCH[1]} in
	if) open_condition "#if${BASH_REMATCH[2]}" ;;
	el) extend_condition "#el${BASH_REMATCH[2]}" ;;
	endif) close_condition ;;
	esac
}

# find_conditions LINE...: sets $conditions to those that hold after these lines
# of $path, from the outermost.
find_conditions() {
	local reader line joined='' open=() state='' help_indent=''

	conditions=none
	case ${path##*/} in
	*.[chS]) reader=read_c_line ;;
	Kconfig*) reader=read_kconfig_line ;;
	Makefile* | Kbuild* | *.mk) reader=read_make_line ;;
	*) return 0 ;;
	esac
	for line; do
		if [[ $line == *\\ && $state != help ]]; then
			joined+="${line%\\} "
		else
			$reader "$joined$line"
			joined=
		fi
	done
	[ "$state" != comment ] || open+=('a comment')
	[ ${#open[@]} != 0 ] || return 0
	printf -v conditions '%s; ' "${open[@]}"
	conditions=${conditions%; }
}

# Sets $key to the name of apply_hunk()'s change in patches/conditions.
name_change() {
	local line words=''

	for line in "${added[@]}" "${removed[@]}"; do
		! has_words "$line" || { squeeze "$line" && break; }
	done
	key=$path$'\t'${words:--}
}

# Sets $wanted to the conditions that the change may be under, one choice a line.
want_mainline_conditions() {
	local key

	name_change
	wanted=${mainline_conditions[$key]:-$'none\n'}
}

# Whether apply_hunk()'s change belongs under the conditions of $place. If not,
# $objection says why.
has_right_conditions() {
	local conditions wanted

	! is_ours || return 0
	find_conditions "${lines[@]:0:place}"
	"$want_conditions"
	[[ $'\n'$wanted != *$'\n'"$conditions"$'\n'* ]] || return 0
	wanted=${wanted%$'\n'}
	objection="this change would be under other conditions than in mainline."
	objection+=$'\n'"    here:     $conditions"$'\n'"    mainline: ${wanted//$'\n'/$'\n          or: '}"
	[ "$want_conditions" != want_mainline_conditions ] ||
		objection+=$'\n''    (If you have changed the patch or its fix-ups, run lab/conditions.)'
	return 1
}

want_conditions=want_mainline_conditions
