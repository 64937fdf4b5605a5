#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# big.LITTLE, and a cluster with no PMU.

# shellcheck source=plan.sh
. "$(dirname "$0")/plan.sh"

run_rows clusters
