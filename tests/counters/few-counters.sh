#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The programs that want most counters, beside a user who holds all event
# counters but two. slow/few-counters runs every program, and with fewer.

# shellcheck source=device.sh
. "$(dirname "$0")/device.sh"

run_with_others 'two events' 'counters 2' 'cost counts records sharing' "${two_event_skips[@]}"
finish
