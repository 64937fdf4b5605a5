#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Each saved capture gives what the first release gave, in every view and format.

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

as_released() {
	"$here/all-views" "$captures/$1" | diff "$captures/released/${1//\//-}.out" -
}

for capture in "$captures"/{v1,vendors}/*.{txt,dat}; do
	[ ! -f "$capture" ] || check "${capture#"$captures/"}" as_released "${capture#"$captures/"}"
done
check 'the version' same "$(ctrtrace --version)" 'ctrtrace 2.0'
check "it is the series' version" same "$(ctrtrace --version)" "ctrtrace $(cat "$top/VERSION")"
finish
