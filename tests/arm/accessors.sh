#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The PMU accessors of $KERNEL's arch/arm/include/asm/perf_event.h, as compiled.

export ARCH=arm
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# Register, access, CRm and opc2, from the ARMv7-A architecture manual.
accessors=(
	'pmcr read 12 0' 'pmcr write 12 0'
	'pmcntenset write 12 1'
	'pmcntenclr write 12 2'
	'pmovsclr read 12 3' 'pmovsclr write 12 3'
	'pmselr read 12 5' 'pmselr write 12 5'
	'pmccntr read 13 0' 'pmccntr write 13 0'
	'pmxevtyper write 13 1'
	'pmxevcntr read 13 2' 'pmxevcntr write 13 2'
	'pmuserenr write 14 0'
	'pmintenset write 14 1'
	'pmintenclr write 14 2'
)
return_instruction=e12fff1e

# compile COMPILER ARGUMENT...: with no more of the kernel than the header.
compile() {
	local command=("$triplet-gcc")

	[ "$1" = gcc ] || command=(clang --target="$triplet")
	"${command[@]}" -O2 -Wall -Werror -mfloat-abi=soft -ffreestanding \
		-I"$scratch/include" -include "$header" -c "${@:2}"
}

# Each accessor in a function of its own, so that its value is in r0.
write_callers() {
	local accessor register access

	for accessor in "${accessors[@]}"; do
		read -r register access _ <<<"$accessor"
		case $access in
		read) echo "u32 ${register}_read(void) { return armv8pmu_${register}_read_reg(); }" ;;
		write) echo "void ${register}_write(u32 v) { armv8pmu_${register}_write_reg(v); }" ;;
		esac
	done
}

# words_of OBJECT FUNCTION
words_of() {
	"$triplet-objdump" --disassemble="$2" "$1" | awk '/^ +[0-9a-f]+:/ { print $2 }' | xargs
}

# encodes REGISTER ACCESS CRM OPC2: the whole function is one MRC or MCR.
encodes() {
	local is_read=0 word compiler

	[ "$2" = write ] || is_read=1
	printf -v word %x $((0xee000010 | is_read << 20 | 9 << 16 | 15 << 8 | $4 << 5 | $3))
	for compiler in gcc clang; do
		same "$(words_of "$scratch/$compiler.o" "$1_$2")" "$word $return_instruction"
	done
}

# accessors_in FILE...
accessors_in() {
	grep -oh 'armv8pmu_[a-z]*_[a-z]*_reg' "$@" | sort -u
}

table_is_whole() {
	same "$(accessors_in "$header")" "$(accessors_in "$scratch/callers.c")"
}

# Every ARM kernel with perf includes the header, whatever PMU it has.
adds_no_code() {
	local compiler

	for compiler in gcc clang; do
		compile $compiler "$@" -x c /dev/null -o "$scratch/empty.o"
		same "$("$triplet-size" "$scratch/empty.o" | awk 'END { print $4 }')" 0
	done
}

builds_as_thumb() {
	compile gcc -march=armv7-a -mthumb "$scratch/callers.c" -o "$scratch/thumb.o"
	compile clang -march=armv7-a -mthumb "$scratch/callers.c" -o "$scratch/thumb.o"
}

only_pmuserenr_has_no_caller() {
	local files

	mapfile -t files < <(grep -E '^(arch|drivers)/.*\.[ch]$' "$tree.touched" | grep -vx "${header#"$tree/"}")
	cd "$tree"
	same "$(comm -23 <(accessors_in "$header") <(accessors_in -s "${files[@]}"))" \
		armv8pmu_pmuserenr_write_reg
}

need_compiler
need clang
tree=$("$lab/tree")
header=$tree/arch/arm/include/asm/perf_event.h
mkdir -p "$scratch/include/linux"
echo 'typedef unsigned int u32;' >"$scratch/include/linux/types.h"
write_callers >"$scratch/callers.c"
compile gcc -march=armv7-a -marm "$scratch/callers.c" -o "$scratch/gcc.o"
compile clang -march=armv7-a -marm "$scratch/callers.c" -o "$scratch/clang.o"

for accessor in "${accessors[@]}"; do
	read -r register access crm opc2 <<<"$accessor"
	check "$register $access is c9, c$crm, $opc2 under gcc and clang" \
		encodes "$register" "$access" "$crm" "$opc2"
done
check 'the header has no accessor besides those' table_is_whole
check 'they build as Thumb-2' builds_as_thumb
for architecture in armv4 armv5te armv6k; do
	check "the header adds no code on $architecture" adds_no_code -march=$architecture -marm
done
check 'the header adds no code on armv7-m' adds_no_code -march=armv7-m -mthumb
check 'all have callers but pmuserenr, which has none' only_pmuserenr_has_no_caller
finish
