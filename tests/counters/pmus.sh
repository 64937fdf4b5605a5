#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Long slices and odd PMUs: none, no interrupt, 64 bits, pseudo-NMI.

# shellcheck source=plan.sh
. "$(dirname "$0")/plan.sh"

run_rows pmus
