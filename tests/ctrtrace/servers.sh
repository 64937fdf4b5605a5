#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# On Debian's kernel, explain finds the slow request or turn of Debian's own programs, which
# have no markers, with no option but the target.
# shellcheck disable=SC2016 # these are jq's variables

export KERNEL=debian ARCH=arm64
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

# leads NAME HEADING EXPRESSION [OPTION]...: its slowest pass is as long as the program says.
leads() {
	cat "$out/$1.err"
	ctrtrace explain "${@:4}" "$out/$1.dat" | tee "$scratch/table"
	[ ! -e "$out/$1.out" ] || diff "$scratch/table" "$out/$1.out"
	head -n 1 "$scratch/table" | grep -E "^$2: "
	ctrtrace explain --format json "${@:4}" "$out/$1.dat" >"$scratch/json"
	holds "$scratch/json" --argjson own "$(<"$out/$1.ns")" \
		'.regions[0] | .source == "loop" and (has("uncertain") | not) and
		 (.slow[0].wall_ns | near($own; 0.1)) and (.slow[0].causes[0] | '"$3)"
}

# count_of NAME REGION VERB [OPTION]...
count_of() {
	ctrtrace "${@:3}" --format json "$out/$1.dat" |
		jq --arg name "$2" '[(.regions // .rows)[] | select(.region == $name).count] | add'
}

verbs_agree() {
	local region='between calls to epoll_pwait' count

	count=$(count_of redis "$region" explain)
	((count >= 800))
	same "$(count_of redis "$region" report --loop auto)" "$count"
	ctrtrace timeline -o "$scratch/timeline.json" "$out/redis.dat"
	holds "$scratch/timeline.json" --arg name "$region" --argjson count "$count" \
		'[.traceEvents[] | select(.name == $name and .ph == "X")] | length == $count'
	ctrtrace diff --loop auto "$out/redis.dat" "$out/redis.dat" | grep -F "$region"
}

triggers() {
	grep "a pass of 'loop' took" "$out/$1.err"
	leads "$1" 'redis-server, between calls to epoll_pwait' '.cause == "work"'
	holds "$scratch/json" '.regions[0] | .deadline_ns == 5e6 and .slow_count == 1'
}

suggests_loop() {
	ctrtrace explain "$out/flood.dat" 2>&1 | tee "$scratch/table"
	grep -E -- '(has no loop|seldom sleeps).*--loop' "$scratch/table"
}

# Each return from the call begins a pass. The file's ends may each cut one. The slow one
# also serves the other clients, which preempt it.
calls_are_passes() {
	local calls

	grep 'none lost' "$out/calls.err"
	calls=$(ctrtrace report --by syscall --format json "$out/calls.dat" |
		jq '.rows[] | select(.syscall == "epoll_pwait").count')
	ctrtrace explain --format json "$out/calls.dat" >"$scratch/json"
	holds "$scratch/json" --argjson calls "$calls" --argjson own "$(<"$out/calls.ns")" '.regions[0] |
		.region == "between calls to epoll_pwait" and $calls > 100 and ($calls - .count | fabs) <= 1 and
		any(.slow[]; .wall_ns >= $own and .time.running_ns < 1.1 * $own and .causes[0].cause == "work")'
}

python=$("$lab/sysroot" bookworm python3-minimal)
mkdir -p "$scratch/python/usr/lib/python3.11/lib-dynload"
cp -r "$python"/usr/lib/python3.11/{os.py,encodings} "$scratch/python/usr/lib/python3.11"
programs=$("$lab/guest-programs" bookworm redis-server redis-tools nginx apache2-utils rt-tests \
	python3-minimal gojq util-linux -- \
	/usr/bin/{redis-{server,cli,benchmark},ab,cyclictest,python3,gojq,chrt} /usr/sbin/nginx)
in_guest 'servers redis nginx_server python go_program real_time' --with "$programs" --with "$scratch/python"

check 'redis: one KEYS' leads redis 'redis-server, between calls to epoll_pwait' \
	'.cause == "work" and .code == "keysCommand"'
check 'redis: all verbs see the same turns' verbs_agree
check 'redis: a flood has no loop to see' suggests_loop
check 'redis: --loop in a flood' calls_are_passes
check 'redis: --when, with --loop auto' triggers when-auto
check 'redis: --when, with --loop CALL' triggers when-epoll_wait
check 'nginx: one large page' leads nginx 'nginx, between calls to epoll_pwait' \
	'.cause == "work" and .code == "deflate" and (.stack[0] | startswith("libz.so.1"))'
check 'python3: one large job' leads python 'python3, between calls to read' '.cause == "work"'
check 'gojq: one large job, with its callers and their names' leads go 'gojq[^,]*, between sleeps' \
	'.cause == "work" and (.code | test("gojq")) and any(.stack[]; endswith("cli.(*cli).process"))'
check 'gojq: --when fires for that, and for no parked thread' leads when-go 'gojq[^,]*, between sleeps' \
	'.cause == "work"'
check 'cyclictest: a rival' leads cyclictest 'cyclictest[^,]*, between calls to clock_nanosleep' \
	'.cause == "preempted" and .by == "seq"'
finish
