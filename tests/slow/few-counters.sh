#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Every selftest passes or skips while another user holds all counters but two,
# as in a virtual machine or on a phone. device.sh lists the skips.

# shellcheck source=../counters/device.sh
. "$(dirname "$0")/../counters/device.sh"

run_with_others 'two event counters and the cycle counter' 'counters 2' '' "${two_event_skips[@]}"
run_with_others 'one event counter and the cycle counter' 'counters 1' '' "${one_event_skips[@]}"
run_with_others 'two event counters alone' 'counters 2 other-user cycles' '' "${one_event_skips[@]}"
finish
