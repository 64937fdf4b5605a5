# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
#
# The machines that lab/boot can start: QEMU's virt, with another processor or
# a changed device tree. board_NAME sets the variables below; where there is a
# dtb_NAME, it then edits $dtb.

machine=virt cpu=cortex-a57 cpus=1 shift=0 board_cmdline=
[ "$ARCH" = arm64 ] || cpu=cortex-a15

# One CPU. Only here are instruction counts exact: on several, each CPU's count
# takes in what the others ran.
board_uni() { :; }

# A cycle is a nanosecond and an instruction 64 of them, so 2^32 cycles pass soon.
board_slow() { shift=6; }

board_smp() { cpus=4; }

board_nopmu() { cpu+=,pmu=off; }

# PMUv3p5, whose counters have 64 bits.
board_wide() { cpu=max,pauth-impdef=on; }

board_nmi() {
	machine+=,gic-version=3 shift=3
	board_cmdline=irqchip.gicv3_pseudo_nmi=1
}

board_noirq() { shift=6; }
dtb_noirq() { fdtput -d "$dtb" /pmu interrupts; }

# CPUs 0 and 1 have one PMU and CPUs 2 and 3 another.
board_biglittle() { machine+=,gic-version=3 cpus=4; }
dtb_biglittle() {
	dtb_halfpmu
	add_cluster_pmu 1 cortex-a57 2 3
}

# CPUs 2 and 3 have no PMU.
board_halfpmu() { board_biglittle; }
dtb_halfpmu() {
	widen_interrupt_cells
	add_cluster_pmu 0 cortex-a53 0 1
}

# An idle state in which the kernel takes the PMU to lose power.
board_idle() { cpus=4; }
dtb_idle() {
	local state=/cpus/idle-states/cpu-off phandle=7000 n

	fdtput -p -ts "$dtb" $state compatible arm,idle-state
	fdtput -ts "$dtb" ${state%/*} entry-method psci
	set_cells $state arm,psci-suspend-param=0 phandle=$phandle \
		entry-latency-us=10 exit-latency-us=10 min-residency-us=100
	for ((n = 0; n < cpus; n++)); do
		set_cells /cpus/cpu@$n cpu-idle-states=$phandle
	done
}

# QEMU describes no PMU for a 32-bit guest, though it emulates one.
add_armv7_pmu() {
	fdtput -p -ts "$dtb" /pmu compatible arm,cortex-a15-pmu
	set_cells /pmu "interrupts=1 7 $((0x104))"
}

# set_cells NODE PROPERTY=NUMBERS...
set_cells() {
	local setting cells

	for setting in "${@:2}"; do
		read -ra cells <<<"${setting#*=}"
		fdtput -p -tu "$dtb" "$1" "${setting%%=*}" "${cells[@]}"
	done
}

# Two PMUs share one PPI through a fourth cell, which every interrupt then has.
widen_interrupt_cells() {
	local node cells

	fdtput -r "$dtb" /pmu /pcie@10000000
	for node in $(fdtget -l "$dtb" /); do
		cells=$(fdtget -tu "$dtb" "/$node" interrupts 2>/dev/null) || continue
		set_cells "/$node" "interrupts=$(sed -E 's/[0-9]+ [0-9]+ [0-9]+/& 0/g' <<<"$cells")"
	done
	set_cells /intc@8000000 '#interrupt-cells=4'
}

# add_cluster_pmu NUMBER CORE CPU...
add_cluster_pmu() {
	local phandle=$((7100 + $1)) members='' n

	for n in "${@:3}"; do
		members+=" $(fdtget -tu "$dtb" "/cpus/cpu@$n" phandle)"
	done
	set_cells "/intc@8000000/ppi-partitions/interrupt-partition-$1" \
		"affinity=$members" phandle=$phandle
	fdtput -p -ts "$dtb" "/pmu-$1" compatible "arm,$2-pmu"
	set_cells "/pmu-$1" "interrupts=1 7 4 $phandle"
}
