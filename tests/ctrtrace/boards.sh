#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# stat on a machine with two PMUs, on one with a PMU for unlike cores, and on one with none.

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

in_guest clusters --board biglittle
little='"armv8_cortex_a53/r8/"'
check "a task's counts on each cluster" gave split "
	[.rows[] | select(.comm == \"sh\")] | group_by(.pid) | map(select(length == 2))[0] |
	map({(.cluster): .counts}) | add |
	.armv8_cortex_a53[$little] > 0 and .armv8_cortex_a57[$little] == null and .armv8_cortex_a57.instructions > 0"
check 'a column that one cluster lacks is marked as partial' gave whole \
	"any(.rows[]; .comm == \"sh\" and .partial == [$little] and .ipc > 0)"
check "record's file names the clusters" reports "$out/saved.dat" '.lost == 0 and .warnings == [] and
	([.rows[] | select(.comm == "workload") | .cluster] | unique) == ["armv8_cortex_a53", "armv8_cortex_a57"]' \
	--by comm,cluster
check "and has each CPU's pages in order" reports "$out/saved.dat" \
	'(.rows | map(select(.region == "frame") | [.cpu, .count]) | sort) == [range(4) | [., 5]]' --by region,cpu
check 'and tells IPIs apart' reports "$out/saved.dat" 'any(.rows[]; .irq == "IPI: Function call")' --by irq -a
check '--when follows a pass to another CPU' ended when 143 "a pass of 'frame' took 4[0-9]\\."
check "and the CPUs' parts of the file begin together" reports "$out/when.dat" \
	'.lost == 0 and .warnings == [] and (.idle | length) == 4' --by cpu -a
check 'children are followed from CPU to CPU' gave forks 'comm("true").slices >= 40 and .lost == 0'

# QEMU's cores all have one MIDR, so guest/topology edits that in /proc/cpuinfo.
cat >"$scratch/capacities" <<'EOF'
#!/bin/sh
fdtput -tu "$1" /cpus/cpu@0 capacity-dmips-mhz 400
fdtput -tu "$1" /cpus/cpu@1 capacity-dmips-mhz 400
fdtput -tu "$1" /cpus/cpu@2 capacity-dmips-mhz 1024
fdtput -tu "$1" /cpus/cpu@3 capacity-dmips-mhz 400
EOF
chmod +x "$scratch/capacities"
in_guest topology --board smp --edit-dtb "$scratch/capacities"
pmu=$(cat "$out/pmu")

# has_clusters NAME CLUSTER...: the hopping shell counted on just these.
has_clusters() {
	ended "$1" 0
	same "$(jq -r '[.rows[] | select(.comm == "sh" and .counts.cycles > 0) | .cluster] | unique[]' \
		"$out/$1.out" | xargs)" "${*:2}"
}

check 'one PMU is split by capacity' has_clusters capacity "$pmu:0-1,3" "$pmu:2"
check 'and by part number' has_clusters part "$pmu:0,3" "$pmu:1" "$pmu:2"
check 'and by implementer' has_clusters implementer "$pmu:0-1" "$pmu:2" "$pmu:3"
check 'but not by revision' has_clusters revision "$pmu:0-1,3" "$pmu:2"
check "cores that are alike keep the PMU's name" has_clusters alike "$pmu"
check "the user's clusters come first" has_clusters named a other

# QEMU's PMU has instructions, 0x08, and no caches.
in_guest numbers --board wide
pmu=$(cat "$out/pmu")
check 'a common event that the PMU lacks gets a warning' gave lacking \
	"(.warnings | length) == 2 and warns(\"$pmu does not list r17 \") and warns(\"r4005\")"
check 'a number that the list cannot speak for gets none' gave unlistable '.warnings == []'

in_guest nopmu --board nopmu
check 'no PMU, with the default list' ended default 1 'has no PMU'
check 'no PMU, for record' ended saved 1 'has no PMU'
check 'no PMU, with a list' ended listed 1 'no PMU|No PMU'
finish
