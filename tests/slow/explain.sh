#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# explain with more seeds than "make test" has time for, and on both GPUs' models.

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

first_seed=${SEED:-1}
gpus=(t860 mali450)

# relay NAME TEST
relay() {
	wanted "$1" || return 0
	"$top/tests/ctrtrace/$2.sh" >"$scratch/tap" 2>&1 || true
	relay_ktap "$1" "$scratch/tap"
}

for n in 1 2 3 4; do
	SEED=$((first_seed + n)) GPU=${gpus[n % 2]} relay "planted faults, seed $((first_seed + n))" planted
done
SEEDS=40 relay 'random schedules' explain-properties
finish
