#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# CPUs that go and come while tracing.

# shellcheck source=plan.sh
. "$(dirname "$0")/plan.sh"

run_rows hotplug
