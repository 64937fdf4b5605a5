#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Loading and unloading the module at bad moments. LOADS says how often.

export KERNEL=${MODULE_KERNEL:-debian}
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

loads=${LOADS:-10}

boots() {
	mkdir "$scratch/layer"
	cp "$top/tests/module/unload-job" "$scratch/layer"
	"$lab/boot" --board smp --append nr_cpus=2 --timeout 5400 --with "$scratch/layer" \
		"sh /unload-job $loads" >"$scratch/out"
}

says() {
	same "$(sed -n "s/^$1: //p" "$scratch/out")" "$2"
}

check 'the kernel neither warns nor leaks' boots
check 'rmmod is refused while the log is on' says 'rmmod while on' refused
check 'a file that was open fails once the module has gone' says 'write after rmmod' failed
check 'it leaves no file and no event' says 'left behind' nothing
check 'counters= gives the first list' says 'first list' r8:u,r11
check 'a bad one gives the default, and the cause' says 'bad first list' 'default Unknown event name'
check 'error_log keeps eight entries, until it is emptied' says 'errors kept' '8 bad3 0'
check "it logs after each of $loads loads, under load" says 'loads that logged' "$loads"
check 'the load took a CPU down and up meanwhile' says 'hotplug ran' yes
check 'every counter is free again' says 'counting at the end' 14
finish
