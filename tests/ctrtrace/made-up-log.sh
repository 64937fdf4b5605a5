# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# For tests that make up traces with the log. make-log.c explains the scripts.

gcc -O1 -Wall -Werror -o "$scratch/make-log" "$here/make-log.c"
log=$scratch/log.dat

# make_log [FORMAT]... <SCRIPT: writes $log. Each FORMAT is that of an ordinary event.
make_log() {
	"$scratch/make-log" "$captures/v2/formats/log" "$@" >"$log"
}
