#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# ctrtrace on 32-bit ARM, and that kernel's traces on the host.

export ARCH=arm
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

draws_alike() {
	ended native 0
	ctrtrace timeline -o "$scratch/saved.pftrace" "$out/saved.dat"
	cmp "$scratch/saved.pftrace" "$out/saved.pftrace"
}

mapfile -t debian < <(with_debian trace-cmd)
install -D "$captures/v1/trace.dat" "$scratch/layer/guest/v1.dat"
in_guest armv7 "${debian[@]}"

check 'stat counts threads and children' gave family is_family
check 'stat counts regions' gave regions is_frames
check 'report in the guest' gave guest-report is_family
check 'its text on the host' reports "$out/trace.txt" is_family
check 'its trace.dat on the host' reports "$out/trace.dat" is_family
check 'its trace.dat in the guest' reads_alike static trace.dat
check "an arm64 kernel's trace.dat in the guest" reads_alike wide v1.dat
check "record's file" reports "$out/saved.dat" 'is_frames and .warnings == []' --by region
check "its .pftrace is the host's" draws_alike
check "the flight recorder's" reports "$out/when.dat" \
	'region("frame 60").wall_ns > 40e6 and all(.rows[]; .region != "frame 30")' --by region
finish
