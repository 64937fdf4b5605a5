#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# On made-up logs: which wait is taken for a thread's loop, and where its turns begin and end.

# shellcheck disable=SC2119 # these logs have no ordinary events
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=made-up-log.sh
. "$here/made-up-log.sh"

RANDOM=${SEED:-1}

# arm64's numbers, and that of a call which the kernel does not know.
epoll=22 read=63 write=64 fdatasync=83 exit_group=94 futex=98 nanosleep=115 unknown=0x3ffe

explains() {
	ctrtrace explain "${@:2}" "$log"
	ctrtrace explain --format json "${@:2}" "$log" >"$scratch/json"
	holds "$scratch/json" "def slow: [.regions[0].slow[].pass] | sort;
		def between(\$call): .region == \"between calls to \" + \$call and .source == \"loop\"; $1"
}

# sleeps CALL MICROSECONDS [STATE]: the thread $pid does, and then waits 5 us for its CPU.
sleeps() {
	echo "switch 0 ${3:-S} $1; run ${2}000; irq 11 timer; wakeup ${pid:-10}; irq-end; run 5000; switch ${pid:-10} R"
}

# works MICROSECONDS
works() {
	echo "run ${1}000"
}

# with_tasks [COMMAND] <SCRIPT
with_tasks() {
	{
		echo "${1:-}; task 10 server; task 11 worker-1 10; task 12 worker-2 10; task 20 ticker"
		echo 'task 30 kswapd0 0; cpu 0 10'
		cat
	} | make_log
}

# turns CALL COUNT SLOW COMMAND...: each works for 100 us, and the one of number SLOW does more.
turns() {
	local n

	for ((n = 1; n <= $2; n++)); do
		sleeps "$1" $((500 + RANDOM % 1000))
		works 100
		[ $n != "$3" ] || "${@:4}"
	done
	sleeps "$1" 1000
}

from_the_wake_up() {
	{ works 90000 && turns $epoll 20 7 works 3000; } | with_tasks
	explains 'slow == [7] and .warnings == [] and (.regions[0] | between("epoll_pwait") and .count == 20 and
		.usual_ns == 105000 and (has("uncertain") | not) and (.slow[0] | .wall_ns == 3105000 and
		.time.runnable_ns == 5000 and .counts.instructions == 3100000 and .causes[0].cause == "work"))'
	reports "$log" '.rows[0] | .count == 20 and .wall_ns == 20 * 105000 + 3e6 and .counts.instructions == 5e6' \
		--loop auto
	refuses 'no markers' ctrtrace report --by region "$log"
	ctrtrace explain --format json - <"$log" | diff - "$scratch/json"
	gzip <"$log" | ctrtrace explain --format json - | diff - "$scratch/json"
}

# Each of these takes longer than all of the loop's own waits.
waits_inside() {
	local loop wait

	for loop in $epoll $read $nanosleep; do
		for wait in "$futex 90000" "$fdatasync 90000 D" "$write 90000" "$((read + nanosleep - loop)) 90000"; do
			# shellcheck disable=SC2086 # two or three arguments
			turns "$loop" 30 9 sleeps $wait | with_tasks
			explains 'slow == [9] and .regions[0].count == 30 and .regions[0].slow[0].causes[0].cause == "blocked"'
		done
	done
}

many_locks_in_each_turn() {
	local n

	for n in {1..10}; do
		sleeps $epoll 20000
		echo "repeat 30; run 10000; $(sleeps $futex $((n == 4 ? 300 : 20))); end"
	done | cat - <(sleeps $epoll 1000) | with_tasks
	explains 'slow == [4] and (.regions[0] | between("epoll_pwait") and .count == 10)'
}

pool_on_futex() {
	local n pid

	for n in {1..21}; do
		for pid in 11 12; do
			echo "run 900000; wakeup $pid; switch $pid R; run $((n == 5 && pid == 12 ? 4000 : 100))000; switch 0 S $futex"
		done
	done | cat <(echo "switch 0 S $futex") - | with_tasks
	explains '.regions | length == 1 and (.[0] | between("futex") and .count == 40 and .thread == null and
		[.slow[].pid] == [12] and (.uncertain | test("lock")))'
	ctrtrace explain "$log" | grep '^  uncertain: '
}

two_waits_alike() {
	local n

	for n in {1..20}; do
		sleeps $read 1500
		works $((n == 5 ? 9000 : 100))
		sleeps $nanosleep 1000
	done | with_tasks
	explains '.regions[0] | between("read") and (.uncertain | test("clock_nanosleep"))'
	explains '.regions[0] | between("clock_nanosleep") and .count == 19' --loop nanosleep
	holds "$scratch/json" 'warns("only if it sleeps")'
}

ticks_take_no_room() {
	{ turns $epoll 20 7 works 3000 && echo 'switch 20 S 22' && pid=20 turns $nanosleep 20 7 works 200; } |
		with_tasks
	explains '[.regions[].process] == ["server"]'
	explains '[.regions[].process] == ["server", "ticker"]' -n 0
	explains '.regions[0] | .process == "ticker" and .slow == []' -p ticker
}

not_beside_markers() {
	{
		echo 'marker B|setup; run 1000; marker E; switch 11 S 98'
		pid=11 turns $epoll 20 7 works 3000
		echo 'switch 30 S 22'
		pid=30 turns 0x3fff 20 7 works 3000
		echo 'switch 20 S 0x3fff'
		pid=20 turns $read 20 7 works 3000
	} | with_tasks
	explains '[.regions[] | [.process, .source]] | sort == [["server", "marker"], ["ticker", "loop"]]' -n 0
}

without_calls() {
	turns $unknown 20 7 sleeps $unknown 4000 D | with_tasks
	explains 'slow == [7] and .regions[0].region == "between sleeps"'
}

no_loop() {
	{ works 50000 && sleeps $read 10 && works 50000; } | with_tasks
	explains '.regions == [] and warns("server .10. has no loop.* ran 100.0 ms.*--loop")'
	for _ in {1..20}; do
		works $((1000 + RANDOM % 9000))
		sleeps $futex 10
	done | with_tasks
	explains '.regions == [] and warns("no loop")'
	for n in {1..20}; do
		works $((n == 3 ? 9000 : 1000))
		sleeps $epoll 10
	done | with_tasks
	explains '.regions[0].uncertain | test("--loop epoll_pwait")'
}

first_request() {
	{ echo 'run 1000; wakeup 20; switch 20 R; run 7000000' && pid=20 turns $epoll 10 0; } >"$scratch/script"
	with_tasks "note asleep: 1000000000000 20 $epoll" <"$scratch/script"
	explains 'slow == [1] and .regions[0].count == 11'
	with_tasks <"$scratch/script"
	explains 'slow == [] and .regions[0].count == 10'
}

last_turn() {
	{ turns $epoll 20 0 && works 50000; } >"$scratch/script"
	with_tasks <"$scratch/script"
	explains 'slow == [21] and .regions[0].slow[0].ended == false'
	cat "$scratch/script" - <<<'switch 0 Z; run 50000000' | with_tasks
	explains 'slow == [] and .regions[0].count == 20 and .warnings == []'
	cat "$scratch/script" - <<<"switch 20 + $exit_group; run 1000" | with_tasks
	explains 'slow == [] and .regions[0].count == 20'
}

lost_sleep() {
	{
		turns $epoll 10 0
		echo "batch; $(sleeps $epoll 5000); run 1000; checkpoint; drop lost"
		turns $epoll 10 0
	} | with_tasks
	explains 'slow == [] and .regions[0].count == 20 and warns("left out 1 ")'
}

# It never sleeps, so only the calls tell its turns apart.
by_calls() {
	local n

	for n in {1..20}; do
		echo "enter $epoll; run 7000; exit $epoll; run 20000; enter $write; run 5000"
		[ "$n" != 7 ] || sleeps $write 2000
		echo "exit $write"
	done | cat - <(echo "enter $epoll") | with_tasks 'sources 31'
	explains 'slow == [7] and .warnings == [] and (.regions[0] | between("epoll_pwait") and .count == 20 and
		.usual_ns == 25000 and .slow[0].wall_ns == 2030000)' --loop epoll_wait
	reports "$log" '.rows[0] | .count == 20 and .counts.instructions == 20 * 25000' --loop epoll_pwait
	reports "$log" '[.rows[] | [.syscall, .ns, .asleep_ns]] | sort ==
		[["epoll_pwait", 140000, 0], ["write", 100000, 2000000]]' --by syscall
	ctrtrace timeline -o "$scratch/timeline.json" "$log"
	holds "$scratch/timeline.json" 'drawn("syscall") | length == 40 and (map(.dur) | max) == 2010 and
		(map(.name) | unique) == ["epoll_pwait", "write"]'
	explains '.regions == [] and warns("no thread returned from read")' --loop read
	refuses "no system call 'epol'" ctrtrace explain --loop epol "$log"
}

late_wake_up() {
	local n begin

	for n in {1..10}; do
		begin=$((100000 + n * 5000))
		event() { printf '%16s-%-5d [000] %s 1.%06d: %s\n' "$1" "$2" "$3" $((begin + $4)) "$5"; }
		event hog 9 d.h3 0 'sched_waking: comm=audio pid=8 prio=9 target_cpu=000'
		((n != 6)) || ((begin += 900))
		event hog 9 d..2 10 'sched_switch: prev_comm=hog prev_pid=9 prev_prio=120 prev_state=R ==> next_comm=audio next_pid=8 next_prio=9'
		event audio 8 d..2 110 'sched_switch: prev_comm=audio prev_pid=8 prev_prio=9 prev_state=S ==> next_comm=hog next_pid=9 next_prio=120'
	done >"$log"
	explains '.regions[0] | .region == "between sleeps" and .count == 9 and
		[.slow[] | [.wall_ns, .causes[0].by]] == [[1010000, "hog"]]'
	reports "$log" '.rows[0] | .count == 9 and .wall_ns == 9 * 110000 + 900000' --loop auto
}

# Both waits are in futex, and only their places tell the one for work from the lock.
lock_in_another_place() {
	local n

	for ((n = 1; n <= 20; n++)); do
		echo "place 1; $(sleeps $futex $((5000 + RANDOM % 1000))); $(works 100)"
		[ $n != 7 ] || echo "place 2; $(sleeps $futex 3000); $(works 10)"
	done | cat - <(echo "place 1; $(sleeps $futex 1000)") | with_tasks 'sources 47'
	explains 'slow == [7] and (.regions[0] | between("futex") and .count == 20 and .slow[0].time.blocked_ns == 3e6)'
}

# deeper_wait BYTES COUNT: in the seventh turn, the thread waits for events that far down its stack.
deeper_wait() {
	local n top=65536

	for ((n = 1; n <= 20; n++)); do
		echo "place $top; $(sleeps $epoll $((5000 + RANDOM % 1000))); $(works 100)"
		[ $n != 7 ] || echo "repeat $2; place $((top - $1)); $(sleeps $epoll 3000); $(works 100); end"
	done | cat - <(echo "place $top; $(sleeps $epoll 1000)") | with_tasks 'sources 47'
}

lock_in_the_event_call() {
	deeper_wait 2000 2
	explains 'slow == [7] and (.regions[0] | between("epoll_pwait") and .count == 20 and .slow[0].time.blocked_ns == 6e6)'
	reports "$log" '.rows[0].count == 20' --loop auto
}

same_loop_in_another_place() {
	local bytes

	for bytes in 200 -2000; do
		deeper_wait $bytes 2
		explains 'slow == [] and .regions[0].count == 22'
	done
	deeper_wait 2000 6
	explains 'slow == [] and .regions[0].count == 26'
}

# polls_and_parks FUNCTION: after every fourth turn, the thread sleeps for long in this one.
polls_and_parks() {
	local n

	for ((n = 1; n <= 24; n++)); do
		echo "place 4096; $(sleeps $epoll 5000); $(works 100)"
		[ $n != 7 ] || sleeps $write 3000
		((n % 4)) || echo "place 8192; $(sleeps $futex 30000); wait - 9 0; $(works 100)"
	done | cat - <(echo "place 4096; $(sleeps $epoll 1000)") |
		with_tasks "note file: - /app; note code: 9 0 2 |$1 |; note mapped: a 0 ffffffffffffffff 0 1 1000 1; sources 47"
}

parked_threads() {
	polls_and_parks runtime.futex.abi0
	explains 'slow == [8] and (.regions[0] | .region == "between sleeps" and .count == 30 and (has("uncertain") | not))'
	polls_and_parks park
	explains '.regions[0] | between("epoll_pwait") and (.uncertain | test("futex"))'
	polls_and_parks pthread_mutex_lock
	explains '.regions[0] | between("epoll_pwait") and .slow_count == 7 and (has("uncertain") | not)'
}

long_stall() {
	turns $futex 20 7 sleeps 0x3fff 3000000 D | with_tasks
	explains 'slow == [7] and (.regions[0] | between("futex") and .count == 20)'
}

check 'a turn lasts from its wake-up to the next wait' from_the_wake_up
check 'another wait is inside the turn' waits_inside
check 'locks do not outvote an event loop' many_locks_in_each_turn
check 'a pool on futex is one series, and uncertain' pool_on_futex
check 'a lock in another place is inside the turn' lock_in_another_place
check 'so is one that is waited for as events are' lock_in_the_event_call
check 'an event loop whose frames change, or an inner one, goes on turning' same_loop_in_another_place
check 'a thread that polls and parks by turns is idle in Go, and else in doubt' parked_threads
check 'a stall that is most of the trace hides no loop' long_stall
check 'two waits that are alike' two_waits_alike
check 'a thread that only ticks takes no room' ticks_take_no_room
check 'a process with markers, and a kernel thread, have no loop' not_beside_markers
check 'a trace that has no calls' without_calls
check 'a thread that has no loop, or seldom sleeps' no_loop
check 'the first request of an idle server' first_request
check 'the last turn may hang, but an exit is no turn' last_turn
check 'a lost sleep makes no long turn' lost_sleep
check '--loop CALL, and the time asleep in calls' by_calls
check 'a late wake-up, from the scheduler alone' late_wake_up
finish
