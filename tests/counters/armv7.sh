#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The same programs on a 32-bit kernel.

# shellcheck source=plan.sh
. "$(dirname "$0")/plan.sh"

run_rows armv7
