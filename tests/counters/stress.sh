#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Everything at once on four CPUs.

# shellcheck source=plan.sh
. "$(dirname "$0")/plan.sh"

run_rows stress
