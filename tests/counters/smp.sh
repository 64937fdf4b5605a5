#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# What takes several CPUs: flushes, migration, and hours of idle.

# shellcheck source=plan.sh
. "$(dirname "$0")/plan.sh"

run_rows smp
