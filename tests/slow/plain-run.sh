#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A whole "sh run" takes no CPU down, and leaves the settings as it found them.

# shellcheck source=../counters/device.sh
. "$(dirname "$0")/../counters/device.sh"

run_plainly 'sh run' '' ''
finish
