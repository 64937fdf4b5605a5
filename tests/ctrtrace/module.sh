#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# ctrtrace on Debian's own kernel, where the tracer is a module.

[[ ${KERNEL:-} == debian* ]] || export KERNEL=debian

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

counted='.lost == 0 and .warnings == [] and (comm("workload") | user) > 1e6'

# printed NAME WORDS
printed() {
	cat "$out/$1.err"
	same "$(xargs <"$out/$1.out")" "$2"
}

# refused NAME LINES PATTERN...: in so many lines, which match every pattern.
refused() {
	local pattern

	for pattern in "${@:3}"; do
		ended "$1" 1 "$pattern"
	done
	same "$(wc -l <"$out/$1.err")" "$2"
}

loads_module() {
	same "$(cat "$out/loads.status" "$out/loads.err" "$out/loaded" | xargs)" '0 1'
	holds "$out/loads.out" "$counted"
}

in_guest module --timeout 300

check 'stat counts, and puts the settings back' gave counts "$counted"
check "a bad list gets the module's words" refused first-error 3 'too wide' 'Command: r10000$'
check 'and only the latest of them' refused second-error 3 'too wide' 'Command: r8,r20000$'
check '-e beside another tracer' ended in-use 1 'another tracer has the events on'
check 'the next run undoes what SIGKILL left' printed killed 'r11 r8'
check 'but not on a later load of the module' printed reloaded 'default default'

check 'stat loads the module, and leaves it' loads_module
check 'so does list, whatever the PATH' holds "$out/list.out" 'any(.rows[]; .event == "instructions")'
check 'no module: two lines say how to get one' refused absent 2 \
	"pmu-trace-dkms and linux-headers-$(cat "$out/release")," 'make module'
check "a damaged module gets modprobe's words" refused damaged 1 'cannot load the module pmu_trace: modprobe: '
check 'only root loads it' refused nobody 1 'no permission to load.*modprobe pmu_trace'

check 'a loaded module works under lockdown' gave locked-down "$counted"
check 'lockdown refuses an unsigned one' refused unsigned 3 'Secure Boot.*must be signed' mokutil
check 'and so does sig_enforce' refused enforced 3 'Key was rejected' 'Secure Boot.*must be signed'
check 'with no module, signing is mentioned ahead' refused absent-locked 3 pmu-trace-dkms 'must be signed'
finish
