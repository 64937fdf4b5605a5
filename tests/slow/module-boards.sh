#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The module on Debian's 6.1, beyond what "make test" does there: on several
# CPUs, through hotplug and overflow, with no PMU, and on ARMv7.

export KERNEL=debian-6.1
# shellcheck source=../counters/plan.sh
. "$(dirname "$0")/../counters/plan.sh"

run_rows module-boards
