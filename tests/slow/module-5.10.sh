#!/bin/bash
# SPDX-License-Identifier: GPL-2.0

export KERNEL=debian-5.10
# shellcheck source=module.sh
. "$(dirname "$0")/module.sh"
