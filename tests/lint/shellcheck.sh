#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Runs the shell linter on every script, whatever its name.

# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

need shellcheck
cd "$top"

find_scripts() {
	find . \( -name .git -o -path ./build \) -prune -o -type f -print0 |
		xargs -0 awk 'FILENAME ~ /\.sh$/ || /^#!.*sh$/ { print FILENAME } { nextfile }' | sort
}

# shellcheck disable=SC2016
printf '#!/bin/sh\nrm $1\n' >"$scratch/planted"
check 'a planted fault is found' refuses SC2086 shellcheck "$scratch/planted"

mapfile -t scripts < <(find_scripts)
check 'the search finds scripts by name and by first line' \
	same "$(printf '%s\n' "${scripts[@]}" | grep -cxE './(lab/common.sh|.ci/run)')" 2
check "${#scripts[@]} scripts are clean" shellcheck "${scripts[@]}"
finish
