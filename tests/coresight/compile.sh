#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The users of the CoreSight header in $KERNEL compile: the driver's, and perf's.

# shellcheck source-path=SCRIPTDIR/..
export ARCH=arm64
# shellcheck source=../objects.sh
. "$(dirname "$0")/../objects.sh"

# The lab's kernel has no CoreSight, and ETMv3 is for 32-bit kernels only.
driver_compiles() {
	local driver=$tree/drivers/hwtracing/coresight

	mkdir "$scratch/driver"
	grep -l 'linux/coresight-pmu\.h' "$driver"/*.c | grep -v etm3x | xargs cp -t "$scratch/driver"
	compile_objects "$scratch/driver" \
		TEST_FLAGS="-I$driver -DCONFIG_CORESIGHT=1 -DCONFIG_CORESIGHT_SOURCE_ETM4X=1"
	"$triplet-nm" "$scratch/driver/coresight-etm-perf.o" | grep ' T etm_perf_symlink$'
}

# With perf's own Makefile and warnings, and none of its optional libraries.
perf_compiles() {
	local out object=arch/arm/util/cs-etm.o

	out=$cache/perf/$(tree_name)
	lock "perf-$(tree_name)"
	mkdir -p "$out"
	rm -f "$out/$object"
	PYTHONDONTWRITEBYTECODE=1 make -C "$tree/tools/perf" O="$out" ARCH="$ARCH" CROSS_COMPILE="$triplet-" \
		NO_{LIBELF,LIBTRACEEVENT,LIBPYTHON,LIBPERL,LIBBPF,JEVENTS,JVMTI,SHELLCHECK,RUST}=1 "$out/$object"
	"$triplet-nm" "$out/$object" | grep ' T cs_etm_record_init$'
}

need_compiler
need flex bison
tree=$("$lab/tree")

check 'the CoreSight driver compiles' driver_compiles
check "perf's cs-etm.c compiles" perf_compiles
finish
