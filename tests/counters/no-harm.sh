#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2016
#
# The selftests leave a device as they found it. slow/plain-run runs them all.

# shellcheck source=device.sh
. "$(dirname "$0")/device.sh"

# Each signal comes once the test has turned off real-time throttling.
signals_job='
	for signal in PIPE QUIT KILL; do
		settings >/out/$signal.before
		for try in $(seq 100); do
			usleep 300000
			grep -qxe -1 /proc/sys/kernel/sched_rt_runtime_us || continue
			kill -$signal $(cat /tmp/harness)
			break
		done &
		sh -c "echo \$\$ >/tmp/harness; exec selftests/perf_trace_counters/overflow -t slice_of_over_32_bits" \
			>/dev/null 2>&1
		echo $? >/out/$signal.status
		usleep 200000
		cat /proc/[0-9]*/comm | grep -cx overflow >/out/$signal.orphans
		settings >/out/$signal.after
	done
	true
'

# signal_restores SIGNAL
signal_restores() {
	same "$(cat "$out/$1.status")" $((128 + $(kill -l "$1")))
	diff "$out/$1.before" "$out/$1.after"
}

kill_leaves_no_orphan() {
	same "$(cat "$out/KILL.status")" 137
	same "$(cat "$out/KILL.orphans")" 0
}

test_signals() {
	wanted signals || return 0
	boot_device --shift 3 "$signals_job"
	only='' check 'signals: a closed pipe restores the settings' signal_restores PIPE
	only='' check 'signals: SIGQUIT restores the settings' signal_restores QUIT
	only='' check 'signals: a killed program leaves no test running' kill_leaves_no_orphan
}

# As a thermal daemon does, in the middle of a run.
leaves_others_hotplug_alone() {
	boot_device --board smp --shift 2 '
		echo stub:daemon >selftests/kselftest-list.txt
		mkdir selftests/stub
		printf "#!/bin/sh\necho 0 >/sys/devices/system/cpu/cpu2/online; exit 4\n" >selftests/stub/daemon
		chmod +x selftests/stub/daemon
		sh run
		cat /sys/devices/system/cpu/online >/out/online'
	same "$(cat "$out/online")" 0-1,3
}

run_plainly 'no opt-in' PTC_STRESS_ROUNDS=3 'hotplug stress'
check "the runner leaves others' hotplug alone" leaves_others_hotplug_alone
test_signals
finish
