#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# What the log has beyond slices and markers, and how its batches leave.

# shellcheck source=plan.sh
. "$(dirname "$0")/plan.sh"

run_rows log
