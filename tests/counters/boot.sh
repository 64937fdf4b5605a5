#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Tracing from boot, with a good list and a bad one.

# shellcheck source=plan.sh
. "$(dirname "$0")/plan.sh"

run_rows boot
