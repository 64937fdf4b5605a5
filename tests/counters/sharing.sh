#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Other users of the PMU, and passive mode.

# shellcheck source=plan.sh
. "$(dirname "$0")/plan.sh"

run_rows sharing
