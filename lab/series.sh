# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# Reading patches, and where the files that they add live in this repository.

# git, whatever the user's settings and whichever repository we stand in.
plain_git() {
	GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_DIR=/dev/null git "$@"
}

# home_of KERNEL_PATH
home_of() {
	case $1 in
	tools/testing/selftests/*) echo "${1#tools/testing/}" ;;
	Documentation/*) echo "$1" ;;
	*) echo "src/$1" ;;
	esac
}

# kernel_path_of HOME
kernel_path_of() {
	case $1 in
	selftests/*) echo "tools/testing/$1" ;;
	Documentation/*) echo "$1" ;;
	src/*) echo "${1#src/}" ;;
	*) die "'$1' is not under src/, selftests/ or Documentation/" ;;
	esac
}

# touched_files PATCH...
touched_files() {
	sed -n 's|^diff --git a/[^ ]* b/||p' /dev/null "$@" | sort -u
}

# added_files PATCH...
added_files() {
	awk '/^diff --git / { path = substr($4, 3) } /^new file mode / { print path }' /dev/null "$@"
}

# diff_of PATCH KERNEL_PATH: that file's part of the patch.
diff_of() {
	awk -v header="diff --git a/$2 b/$2" '/^diff --git / { on = $0 == header } on' "$1"
}

# copy_files FROM TO: copies those of the files named on stdin that exist.
copy_files() {
	local file

	while read -r file; do
		[ ! -e "$1/$file" ] || echo "$file"
	done | (cd "$1" && xargs -r cp --parents -t "$2")
}

# apply_patches DIRECTORY PATCH...
apply_patches() {
	local patch

	for patch in "${@:2}"; do
		plain_git -C "$1" apply --allow-empty --whitespace=nowarn "$patch" || die "${patch##*/} does not apply"
	done
}

# copy_project DIRECTORY: what apply.sh and module/build need, from the sources as they stand.
copy_project() {
	mkdir "$1"
	cp -r "$top"/{apply.sh,apply,module,patches,VERSION,kernel-config.fragment} "$1"
	"$lab/refresh" "$1"
}
