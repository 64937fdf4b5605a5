#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The control files, the records' layout and text, and who may use them.

# shellcheck source=plan.sh
. "$(dirname "$0")/plan.sh"

run_rows lists
