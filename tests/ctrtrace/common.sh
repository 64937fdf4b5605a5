# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# What the tests of ctrtrace start from, in place of tests/lib.sh.

# shellcheck source=../lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

here=$top/tests/ctrtrace
captures=$here/captures
out=$scratch/out

need jq
PATH=$(dirname "$("$lab/ctrtrace" host)"):$PATH

# holds FILE JQ_ARGUMENT...: the expression is true of the JSON in FILE.
holds() {
	[ "$(jq -L "$here" "${@:2:$#-2}" "include \"report\"; ${!#}" "$1")" = true ] ||
		die "not true: ${!#}"$'\n'"$(head -c 4000 "$1")"
}

# reports TRACE EXPRESSION [OPTION]...: it is true of the JSON report on TRACE.
reports() {
	ctrtrace report --format json "${@:3}" "$1" >"$scratch/report.json"
	holds "$scratch/report.json" "$2"
}

# Prints the boot options that add Debian's programs of these names.
with_debian() {
	echo --with
	case $* in
	trace-cmd) "$lab/guest-programs" bookworm trace-cmd -- /usr/bin/trace-cmd ;;
	*) "$lab/guest-programs" bookworm trace-cmd linux-perf -- /usr/bin/trace-cmd /usr/bin/perf ;;
	esac
}

# in_guest SCRIPT [BOOT_OPTION]...: runs guest/SCRIPT, which leaves its files in $out.
in_guest() {
	local tool layer=$scratch/layer

	tool=$("$lab/ctrtrace" guest)
	install -D -t "$layer/guest" "$here"/guest/*
	build_for_guest "$layer/usr/bin/workload" "$here/workload.c"
	"$lab/boot" --with "$tool" --with "$layer" --out "$out" --timeout 900 "${@:2}" \
		"cd /out && sh /guest/$1"
}

# The guest's "try NAME COMMAND..." left NAME.status, NAME.out and NAME.err.
# ended NAME STATUS [PATTERN]: with this status, this complaint, and no setting changed.
ended() {
	cat "$out/$1.err"
	same "$(cat "$out/$1.status")" "$2"
	[ $# = 2 ] || grep -qE -- "$3" "$out/$1.err" || die "no '$3' on stderr"
	diff "$out/$1.before" "$out/$1.after"
}

# reads_alike NAME TRACE: the guest's JSON report on TRACE is the host's.
reads_alike() {
	ended "$1" 0
	ctrtrace report --format json "$out/$2" | diff - "$out/$1.out"
}

# gave NAME JQ_ARGUMENT...: it succeeded, and the expression is true of its output.
gave() {
	ended "$1" 0
	holds "$out/$1.out" "${@:2}"
}

# is_compact PFTRACE COUNT: it takes at most 60 bytes for each of COUNT things.
is_compact() {
	local bytes

	bytes=$(stat -c %s "$1")
	echo "$bytes bytes for $2: $((bytes / $2)) each"
	[ "$bytes" -le $((60 * $2)) ]
}
