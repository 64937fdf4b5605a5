#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The core's and the log's selftests on Debian's own kernel, with the module.

export KERNEL=${MODULE_KERNEL:-debian}
# shellcheck source=../counters/plan.sh
. "$(dirname "$0")/../counters/plan.sh"

run_rows module
