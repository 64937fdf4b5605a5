#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Everything but the two old paths, on a kernel without debugfs.

export FLAVOR=plain
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

check 'the kernel has no debugfs' refuses 'CONFIG_DEBUG_FS is off' has_options DEBUG_FS
rerun counters/{smp,pmus,stress,counts,lists,sharing,hotplug,clusters,power,boot}
finish
