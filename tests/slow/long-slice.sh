#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2016
#
# The selftests that keep a CPU for seconds, beside a device's watchdogs. QEMU's
# clock is 1 GHz, so the long slice outlasts the soft-lockup detector's period of
# 4 s. Without PTC_QEMU, the tests do what they would on a device.

# shellcheck source=../counters/device.sh
. "$(dirname "$0")/../counters/device.sh"

job='
	echo 1 >/proc/sys/kernel/soft_watchdog
	settings >/out/before
	sh run overflow -- -r reads.direct.slice_of_over_32_bits >/out/ktap
	settings >/out/after

	echo 1 >$T/events/workqueue/workqueue_execute_start/enable
	sleep 15
	grep -c vmstat_shepherd $T/trace >/out/vmstat
	echo 0 >$T/events/enable

	other-user heartbeat sh run overflow -- -r reads.direct.slice_of_over_32_bits \
		-r reads.direct.short_slices_across_the_wrap >/out/heartbeat
	true
'

heartbeat_kept_time() {
	local late

	late=$(sed -n 's/^# heartbeat: at most \([0-9]*\) ms late/\1/p' "$out/heartbeat")
	[ "$late" -lt 250 ] || die "the heartbeat was $late ms late"
}

boot_device --board slow "$job"
relay_run 'soft-lockup detector on' "$out/ktap" nothing
check 'the settings are as they were' left_settings_as_found
check 'the kernel goes on updating vmstat' test "$(cat "$out/vmstat")" -gt 0
relay_run 'preempted' "$out/heartbeat" slice_of_over_32_bits
check "a watchdog's thread is not starved" heartbeat_kept_time
finish
