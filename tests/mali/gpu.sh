# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# A guest with a GPU. Source this after tests/lib.sh, then:
#
#   use_gpu mali450        or mali400 (two PPs), or t860 for panfrost
#   "$lab/boot" "${gpu_boot[@]}" 'load-gpu && mali_jobs -n 3'
#
# In the guest, load-gpu loads the register model and the real driver, and fixes
# the clock at 200 MHz. "mali_jobs -h" says which jobs it can submit, and
# selftests/mali_trace/model/job.h what lima's counters then read.

# Prints a directory for "boot --with" that has the model and the drivers.
gpu_layer() (
	local build name objects layer modules

	build=$("$lab/build")
	name=mali-${build##*/}
	objects=$cache/modules/$name layer=$scratch/gpu-layer
	modules=$layer/lib/modules/$(cat "$build/include/config/kernel.release")
	mkdir -p "$objects" "$modules" "$layer/usr/bin"

	lock "$name"
	# The tree's copy, since an older kernel needs it changed.
	cp -pu "$build"/source/tools/testing/selftests/mali_trace/model/* "$objects"
	"$lab/build" -s M="$objects" KCFLAGS=-Werror modules >/dev/null
	cp "$objects/mali_model.ko" "$modules"
	lock "build-${build##*/}"
	find "$build/drivers" -name '*.ko' -exec cp -t "$modules" {} +

	install "$top/tests/mali/load-gpu" "$layer/usr/bin"
	ln -sf /selftests/mali_trace/mali_jobs "$layer/usr/bin"
	echo "$layer"
)

# use_gpu GPU: sets $gpu_boot to the options for lab/boot.
use_gpu() {
	local edit=$scratch/add-$1 programs

	[ -n "${gpu_layers+set}" ] || {
		programs=$("$lab/selftests" mali_trace)
		gpu_layers=(--with "$programs" --with "$(gpu_layer)")
	}
	# shellcheck disable=SC2016 # $1 is the new script's
	printf '#!/bin/bash\nexec %q %q "$1"\n' "$top/selftests/mali_trace/model/add-gpu.sh" "$1" >"$edit"
	chmod +x "$edit"
	# shellcheck disable=SC2034
	gpu_boot=("${gpu_layers[@]}" --edit-dtb "$edit")
}

# test_gpu GPU PROGRAM...: relays what these selftests say of that GPU. They
# need one CPU, or an interrupt would wait for another CPU's turn to end.
test_gpu() {
	wanted "$1" || return 0
	use_gpu "$1"
	guest_ktap "$1" "${gpu_boot[@]}" "
		load-gpu && cd /selftests/mali_trace || exit
		# Into a file, or the drivers' complaints would land in the middle of a line.
		for program in ${*:2}; do ./\$program; done >/tmp/ktap 2>&1
		cat /tmp/ktap"
}

# test_gpu_live GPU: relays what live_test says on four CPUs, while three
# processes draw and the jobs of one keep going wrong.
test_gpu_live() {
	wanted "$1 live" || return 0
	use_gpu "$1"
	# shellcheck disable=SC2016 # for the guest's shell
	guest_ktap "$1 live" --board smp "${gpu_boot[@]}" '
		load-gpu || exit
		mali_jobs -n 100 -g 9000 -f 6000 &
		mali_jobs -n 100 -g 3000 -f 12000 &
		for round in 1 2 3 4 5; do
			for fate in grow-heap fault mmu-fault; do mali_jobs -n 3 -x $fate; done
		done &
		/selftests/mali_trace/live_test >/tmp/ktap 2>&1
		wait
		cat /tmp/ktap'
}
