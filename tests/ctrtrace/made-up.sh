# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# Lines of a made-up trace, as tracefs prints them. For use after common.sh.

made=$scratch/made.txt

# line COMM PID MICROSECONDS TEXT [CPU]
line() {
	printf '%16s-%-7d [%03d] d..2.   100.%06d: %s\n' "$1" "$2" "${5:-0}" "$3" "$4"
}

# slice COMM PID NEXT_PID MICROSECONDS CYCLES [CTR0 [CTR1 [CPU]]]
slice() {
	line "$1" "$2" "$4" "sched_switch_with_ctrs: prev_pid=$2, next_pid=$3, CCNTR: $5, CTR0: ${6:-0}, CTR1: ${7:-0}, CTR2: 0, CTR3: 0, CTR4: 0, CTR5: 0" "${8:-0}"
}

# config CPU COUNTED NAMES
config() {
	line sh 1 0 "sched_switch_ctrs_cfg: cpu=$1 CTR0=0 CTR1=0 CTR2=0 CTR3=0 CTR4=0 CTR5=0 counted=$2 names=$3" "$1"
}

bare_marker() {
	line app 7 "$1" "perf_trace_user: CCNTR: 1, CTR0: 1, CTR1: 0, CTR2: 0, CTR3: 0, CTR4: 0, CTR5: 0, MSG=$2"
}

# marker MICROSECONDS CYCLES_BEFORE TEXT
marker() {
	slice app 7 7 "$1" "$2"
	bare_marker "$1" "$3"
}

# from_stdin EXPRESSION [OPTION]...
from_stdin() {
	cat >"$made"
	reports "$made" "$@"
}
