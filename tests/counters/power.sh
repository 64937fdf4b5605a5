#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Deep idle and suspend.

# shellcheck source=plan.sh
. "$(dirname "$0")/plan.sh"

run_rows power
