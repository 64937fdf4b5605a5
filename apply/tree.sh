# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
#
# Reading the user's tree: from the commit $head, or from the disk where that
# is empty. Only files that are asked for by name are looked at.

unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_OBJECT_DIRECTORY GIT_COMMON_DIR GIT_NAMESPACE
unset GIT_DIFF_OPTS GIT_EXTERNAL_DIFF GIT_{GLOB,NOGLOB,ICASE}_PATHSPECS

head='' prefix=''

# By path. A file that the tree lacks has an empty mode.
declare -A stock_text stock_mode stock_blob

# git in the user's tree. It runs no hook, and a query does not rewrite the index.
tree_git() {
	GIT_OPTIONAL_LOCKS=0 git -C "$tree" --literal-pathspecs \
		-c core.hooksPath=/dev/null -c core.fsmonitor= "$@"
}

# git with none of the user's settings, in the repository $1.
plain_git() {
	HOME=/dev/null XDG_CONFIG_HOME=/dev/null GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 \
		GIT_CONFIG_COUNT=0 GIT_CONFIG_PARAMETERS='' GIT_DIR=$1 git "${@:2}"
}

# slurp VARIABLE FILE
slurp() {
	[ -r "$2" ] || refuse "cannot read $2."
	IFS= read -rd '' "$1" <"$2" || true
}

# A tree may be a directory of a larger repository. If that does not track it,
# as in Buildroot's output/, it is not under git.
find_repository() {
	if ! prefix=$(tree_git rev-parse --show-prefix 2>"$work/error"); then
		[[ ! -e $tree/.git && $(<"$work/error") == *'not a git repository'* ]] ||
			refuse "git cannot use the repository of $tree:" "$(<"$work/error")"
	elif tree_git cat-file -e HEAD:./Makefile 2>/dev/null; then
		head=$(tree_git rev-parse HEAD)
	elif [ -z "$prefix" ]; then
		refuse "$tree is a git repository, but the kernel is not committed in it." \
			"Commit it first. Debian's .gitignore hides every file, hence the -f:" \
			"$(quoted git -C "$tree" add -f .) && $(quoted git -C "$tree" commit -m Import)"
	fi
	[ -n "$head" ] || prefix=
}

# in_tree PATH: reads the file, and fails if there is none.
in_tree() {
	local entry mode='' blob='' text=''

	if [ -z "${stock_mode[$1]+known}" ]; then
		if [ -n "$head" ]; then
			entry=$(tree_git ls-tree "$head" -- "$1") || refuse "git cannot look up $1."
			read -r mode _ blob _ <<<"$entry"
			if [[ $mode == 1[02]* ]]; then
				tree_git cat-file blob "$blob" >"$work/blob" || refuse "git cannot read $1."
				slurp text "$work/blob"
			fi
		elif [ -e "$tree/$1" ]; then
			mode=100644
			[ ! -x "$tree/$1" ] || mode=100755
			[ -d "$tree/$1" ] || slurp text "$tree/$1"
		fi
		stock_mode[$1]=$mode stock_blob[$1]=$blob stock_text[$1]=$text
	fi
	[ -n "${stock_mode[$1]}" ]
}

# tree_has PATH TEXT
tree_has() {
	in_tree "$1" && [[ ${stock_text[$1]} == *"$2"* ]]
}
