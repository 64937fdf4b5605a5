# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# A file that one patch adds and later ones change has a form after each. Its
# home holds the last, and the patches' own hunks give the others. Here the
# forms of KERNEL_PATH are files in $scratch/forms/KERNEL_PATH/, named as their
# patches are.

# The files that one patch adds and another changes.
layered_files() {
	awk '/^diff --git / { seen[path = substr($4, 3)]++ } /^new file mode / { added[path] }
	     END { for (path in added) if (seen[path] > 1) print path }' "$top"/patches/*.patch
}

# load_forms KERNEL_PATH: replays the patches, and lists the forms in $forms.
load_forms() {
	local patch work=$scratch/replay

	rm -rf "$work"
	mkdir -p "$work" "$scratch/forms/$1"
	forms=()
	while read -r patch; do
		diff_of "$patch" "$1" | plain_git -C "$work" apply --whitespace=nowarn ||
			die "the hunks of ${patch##*/} in $1 do not follow from the patches before it"
		forms+=("$scratch/forms/$1/${patch##*/}")
		cp "$work/$1" "${forms[-1]}"
	done < <(grep -lxF "diff --git a/$1 b/$1" "$top"/patches/*.patch)
}

# change_form INDEX FILE [FIRST]: makes FILE that form, and carries the change
# back to the forms from FIRST on. A change that touches the lines of some
# patch's hunk goes no further back than that patch.
change_form() {
	local i

	cp "$2" "$scratch/new-form"
	for ((i = $1; i > ${3:-0}; i--)); do
		cmp -s "$scratch/new-form" "${forms[i]}" && return
		plain_git merge-file -p --theirs "$scratch/new-form" "${forms[i]}" "${forms[i - 1]}" \
			>"$scratch/earlier-form"
		cp "$scratch/new-form" "${forms[i]}"
		mv "$scratch/earlier-form" "$scratch/new-form"
	done
	cp "$scratch/new-form" "${forms[i]}"
}

# new_file_diff KERNEL_PATH FILE
new_file_diff() {
	local mode=100644 lines

	[ -z "$(tail -c 1 "$2")" ] || die "$(home_of "$1") does not end with a newline"
	[ ! -x "$top/$(home_of "$1")" ] || mode=100755
	lines=,$(wc -l <"$2")
	printf '%s\n' "diff --git a/$1 b/$1" "new file mode $mode" \
		"index 000000000000..$(plain_git hash-object --stdin <"$2" | cut -c-12)" \
		'--- /dev/null' "+++ b/$1" "@@ -0,0 +1${lines%,1} @@"
	sed 's/^/+/' "$2"
}

# form_diff KERNEL_PATH PATCH_NAME: that patch's diff, from the forms.
form_diff() {
	local form before='' mode=644

	for form in "$scratch/forms/$1"/*; do
		[ "${form##*/}" != "$2" ] || break
		before=$form
	done
	if [ -z "$before" ]; then
		new_file_diff "$1" "$form"
		return
	fi
	[ ! -x "$top/$(home_of "$1")" ] || mode=755
	install -D -m $mode "$before" "$scratch/pair/a/$1"
	install -D -m $mode "$form" "$scratch/pair/b/$1"
	plain_git -C "$scratch/pair" diff --no-index --no-prefix --abbrev=12 "a/$1" "b/$1" || true
}
