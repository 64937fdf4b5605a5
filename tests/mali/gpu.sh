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

# test_gpu GPU BOARD PROGRAM...: relays what these selftests say of that GPU,
# and what live_test says while frames are being drawn.
test_gpu() {
	wanted "$1 on $2" || return 0
	use_gpu "$1"
	guest_ktap "$1 on $2" --board "$2" "${gpu_boot[@]}" "
		load-gpu && cd /selftests/mali_trace || exit
		# Into a file, or the drivers' complaints would land in the middle of a line.
		for program in ${*:3}; do ./\$program; done >/tmp/ktap 2>&1
		cat /tmp/ktap
		mali_jobs -n 120 -g 9000 -f 14000 &
		mali_jobs -n 120 -g 17000 -f 5000 &
		./live_test
		wait"
}
