#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# add-gpu.sh GPU DTB: adds a GPU for mali_model.ko to play to the device tree of
# QEMU's arm64 "virt" machine, which needs 256 MiB of RAM or more.

set -eu

usage() {
	echo "usage: $0 mali400|mali450|t860 DTB" >&2
	exit 2
}

[ $# = 2 ] || usage
dtb=$2
case $1 in
mali400) compatible=arm,mali-400 irqs='gp gpmmu pp0 ppmmu0 pp1 ppmmu1' ;;
mali450) compatible=arm,mali-450 irqs='gp gpmmu pp pp0 ppmmu0 pp1 ppmmu1 pp2 ppmmu2 pp3 ppmmu3' ;;
t860) compatible=arm,mali-t860 irqs='job mmu gpu' ;;
*) usage ;;
esac

# cells NODE PROPERTY [NUMBER]...
cells() {
	fdtput -p -tu "$dtb" "$@"
}

strings() {
	fdtput -p -ts "$dtb" "$@"
}

base=$((0x4f000000)) size=$((0x40000))
memory=/reserved-memory/gpu@4f000000 gpu=/gpu@4f000000 opps=/gpu-opp-table
memory_phandle=7200 gpu_phandle=7201 opps_phandle=7202

cells /reserved-memory '#address-cells' 2
cells /reserved-memory '#size-cells' 2
cells /reserved-memory ranges
cells $memory reg 0 $base 0 $size
cells $memory no-map
cells $memory phandle $memory_phandle

strings $opps compatible operating-points-v2
cells $opps phandle $opps_phandle
for hz in 200000000 400000000; do
	cells $opps/opp-$hz opp-hz 0 $hz
done

strings $gpu compatible $compatible
cells $gpu phandle $gpu_phandle
cells $gpu reg 0 $base 0 $size
cells $gpu mali-model-memory $memory_phandle
cells $gpu operating-points-v2 $opps_phandle
cells $gpu '#clock-cells' 0
cells $gpu clocks $gpu_phandle $gpu_phandle
strings $gpu clock-names core bus

# Edge-triggered SPIs that the machine leaves unused.
spi=200
set --
for _ in $irqs; do
	set -- "$@" 0 $spi 1
	spi=$((spi + 1))
done
cells $gpu interrupts "$@"
# shellcheck disable=SC2086 # one argument for each name
strings $gpu interrupt-names $irqs
