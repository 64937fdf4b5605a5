#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Exact counts and markers, with each way of reading the counters.

# shellcheck source=plan.sh
. "$(dirname "$0")/plan.sh"

run_rows counts
