# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
#
# Turning the patched files into commits, through git fast-import: it needs no
# index or working tree, and no hook or setting has a say in what it writes.

# fast-import wants a branch to work on. It is reset before the end, and so is
# never written.
import_branch=refs/perf-trace-counters/import
commits=0
our_author='perf-trace-counters <patches@perf-trace-counters.invalid>'

find_committer() {
	has_identity=yes
	if committer=$(tree_git -c user.useConfigOnly=true var GIT_COMMITTER_IDENT 2>/dev/null); then
		committer="${committer%> *}>"
	elif [ -n "$signoff" ]; then
		refuse '--signoff needs your name, and git has no identity here.' \
			"Set user.name and user.email with 'git config'."
	else
		has_identity='' committer=$our_author
	fi
	printf -v now '%(%a, %d %b %Y %H:%M:%S %z)T' -1
}

# Sets $author, $date and $message from a patch.
read_message() {
	local line fixup

	author='' date='' message=''
	{
		while IFS= read -r line && [ -n "$line" ]; do
			case $line in
			'From: '*) author=${line#* } ;;
			'Date: '*) date=${line#* } ;;
			'Subject: '*) message=${line#* } message=${message#'[PATCH'*'] '}$'\n\n' ;;
			esac
		done
		while IFS= read -r line && [ "$line" != --- ]; do
			message+=$line$'\n'
		done
	} <"$project/patches/$1"
	[[ -n $author && -n $date ]] || refuse "patches/$1 has no From or no Date; run 'make refresh'."
	while [[ $message == *$'\n\n' ]]; do
		message=${message%$'\n'}
	done
	for fixup in ${fixups_of[$1]:-}; do
		message+="[backport: ${fixup_subject[$fixup]}]"$'\n'
	done
	[ -z "$signoff" ] || message+="Signed-off-by: $committer"$'\n'
}

# print_commit MARK AUTHOR DATE MESSAGE
print_commit() {
	printf 'commit %s\nmark :%d\nauthor %s %s\ncommitter %s %s\ndata %d\n%s\n' \
		$import_branch "$1" "$2" "$3" "$committer" "$now" ${#4} "$4"
}

# print_file PATH MODE TEXT: an empty mode removes the file.
print_file() {
	if [ -n "$2" ]; then
		printf 'M %s inline %s\ndata %d\n%s\n' "$2" "$prefix$1" ${#3} "$3"
	else
		printf 'D %s\n' "$prefix$1"
	fi
}

# record_files AUTHOR DATE MESSAGE PATH...: adds a commit of these files, as they
# now stand, to $work/commits.
record_files() {
	local path

	commits=$((commits + 1))
	{
		print_commit $commits "${@:1:3}"
		[[ $commits != 1 || -z $head ]] || echo "from $head"
		for path in "${@:4}"; do
			print_file "$path" "${patched_mode[$path]}" "${patched_text[$path]}"
		done
	} >>"$work/commits"
}

# record_commit PATCH: the same for the loaded patch.
record_commit() {
	local author date message path
	local -A paths=()

	read_message "$1"
	for path in "${edit_path[@]}"; do
		paths[$path]=yes
	done
	record_files "$author" "$date" "$message" "${!paths[@]}"
}

# import_commits GIT...: prints the last commit's name.
import_commits() {
	printf 'get-mark :%d\nreset %s\n\ndone\n' $commits $import_branch >>"$work/commits"
	"$@" fast-import --quiet --done --date-format=rfc2822 <"$work/commits"
}

own_git() {
	plain_git "$work/git" "$@"
}

# Sets $tip to the series in a repository of our own, on top of a commit that
# has only the files which it touches.
import_aside() {
	local path series

	slurp series "$work/commits"
	{
		print_commit $((commits + 1)) "$committer" "$now" stock
		for path in "${!patched_mode[@]}"; do
			! in_tree "$path" || print_file "$path" "${stock_mode[$path]}" "${stock_text[$path]}"
		done
		printf %s "$series"
	} >"$work/commits"
	own_git init --quiet --bare --template=
	tip=$(import_commits own_git -c core.compression=0 -c fastimport.unpackLimit=0) ||
		refuse 'git fast-import failed.'
}
