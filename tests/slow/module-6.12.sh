#!/bin/bash
# SPDX-License-Identifier: GPL-2.0

export KERNEL=debian-6.12
# shellcheck source=module.sh
. "$(dirname "$0")/module.sh"
