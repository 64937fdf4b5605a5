#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# What a fix-up can say, and lab/backport.

# shellcheck source=toy.sh
. "$(dirname "$0")/toy.sh"

gap='1\n2\n3\n4\n5\n6\n7\n8\n'

# fixup NAME HEADER...: its diffs come on stdin.
fixup() {
	printf '%s\n' "Subject: about ${1#*-}" "${@:2}" --- | cat - /dev/fd/3 >"$project/patches/backports/$1.patch"
} 3<&0

# Two hunks in old.c and a new file, then a second patch, then another part.
set_up() {
	new_toy
	put old.c "a\n${gap}b\n"
	put api.h 'int call(int one);\n'
	{
		diff_between new.c '' 'x\ny\nz\n'
		diff_between old.c "a\n${gap}b\n" "A\n${gap}B\n"
	} | toy_patch 0110-one-first
	diff_between second.c '' 'second\n' | toy_patch 0120-one-second
	diff_between third.c '' 'third\n' | toy_patch 0210-two-third
}

# probe yes|no CONDITION...
probe() {
	local conditions=("${@:2}")

	set_up
	diff_between chosen '' 'yes\n' | fixup 0110-probe "${conditions[@]/#/If: }"
	run_apply "$tree"
	same "$(cat "$tree/chosen" 2>/dev/null || echo no)" "$1"
}

probes() {
	probe yes 'api.h has call(int one)' 'api.h lacks int two' 'api.h exists' 'gone.h missing' 'gone.h lacks x'
	probe no 'api.h has call(int one)' 'api.h has int two'
	probe no 'api.h has call.*one'
	probe no 'api.h lacks call'
	probe no 'api.h missing'
	probe no 'gone.h exists'
}

folded_in() {
	set_up
	diff_between new.c 'x\ny\nz\n' 'X\ny\nz\n' | fixup 0110-upper 'If: api.h exists'
	diff_between new.c 'x\ny\nz\n' 'x\nY\nz\n' | fixup 0110-next-line 'If: api.h exists'
	git init -q "$tree"
	commit_all "$tree"
	run_apply "$tree"
	said 'backport: about upper'
	same "$(git -C "$tree" rev-list --count HEAD)" 4
	same "$(git -C "$tree" show HEAD~2:new.c | xargs)" 'X Y z'
	same "$(git -C "$tree" log -1 --format=%b HEAD~2 | xargs)" 'Why. [backport: about next-line] [backport: about upper]'
}

survives_edits() {
	set_up
	diff_between new.c '1\n2\ny\n3\n4\n' '1\n2\nY\n3\n4\n' | fixup 0110-stale 'If: api.h exists'
	run_apply "$tree"
	holds new.c 'x\nY\nz\n'
}

stale() {
	set_up
	diff_between new.c 'x\nw\nz\n' 'x\nW\nz\n' | fixup 0110-stale 'If: api.h exists'
	turned_down '0110-one-first.patch, in its backport 0110-stale.patch, does not apply to new.c' "$tree"
}

replaced_and_moved() {
	set_up
	rm "$tree/old.c"
	put moved.c "a\n${gap}older b\n"
	fixup 0110-a-move 'If: moved.c exists' 'Move: old.c moved.c' </dev/null
	diff_between moved.c "${gap}older b\n" "${gap}older B\n" | fixup 0110-b-replace 'If: moved.c has older' 'Drop: old.c +B'
	run_apply "$tree"
	holds moved.c "A\n${gap}older B\n"
}

renamed() {
	new_toy
	diff_between a.c 'void now(void)\n{\n\tnow_a();\n}\n' 'void now(void)\n{\n\tnow_a();\n\tnow_b();\n}\n' |
		toy_patch 0110-one-first
	put a.c 'void was(void)\n{\n\twas_a();\n}\n'
	fixup 0110-names 'If: a.c has was' 'Rename: a.c now was' </dev/null
	run_apply "$tree"
	holds a.c 'void was(void)\n{\n\twas_a();\n\twas_b();\n}\n'
}

dropped_files() {
	set_up
	diff_between other.c '' 'other\n' | fixup 0110-drop 'If: api.h exists' 'Drop: old.c' 'Drop: new.c'
	run_apply "$tree"
	holds old.c "a\n${gap}b\n"
	holds other.c 'other\n'
	[ ! -e "$tree/new.c" ]
}

# omits WHAT LINE FILES
omits() {
	set_up
	fixup 0120-lack 'If: gone.h missing' "Omit: $1" </dev/null
	run_apply "$tree"
	said "^Left out $2: about lack$"
	same "$(cd "$tree" && echo *.c)" "$3"
}

# invalid PATTERN HEADER...
invalid() {
	set_up
	fixup 0110-bad "${@:2}" </dev/null
	turned_down "0110-bad.patch is not a valid fix-up: .*$1" "$tree"
}

bad_headers() {
	invalid 'needs a Subject and an If'
	invalid 'is not a header' 'If: api.h exists' 'Unless: x'
	invalid 'is not PATH and then' 'If: api.h contains x'
	invalid 'no hunk in old.c with the text zz' 'If: api.h exists' 'Drop: old.c zz'
}

damaged_patches() {
	set_up
	fixup 0120-all 'If: api.h exists' 'Drop: second.c' </dev/null
	turned_down '0120-one-second.patch changes nothing' "$tree"
	set_up
	sed -i '$d' "$project/patches/0110-one-first.patch"
	turned_down '0110-one-first.patch has a damaged hunk' "$tree"
	set_up
	sed -i '/^@@/,$d' "$project/patches/0120-one-second.patch"
	turned_down 'has no hunk for second.c' "$tree"
}

# apply.sh passes over a fix-up whose patch is not in the series.
real_fixups() {
	local file name

	for file in "$top"/patches/backports/*.patch; do
		name=${file##*/}
		compgen -G "$top/patches/${name%%-*}-*.patch" >/dev/null || die "$name fixes no patch"
		grep -qE '^Subject: .{1,60}$' "$file" || die "$name needs a subject of at most 60 characters"
	done
}

# Debian has no 5.15, so this gives 6.1 the interfaces that android13-5.15 has.
older_lima() {
	local lima=drivers/gpu/drm/lima

	plain_tree 6.1
	sed -i 's/\(drm_sched_entity_push_job(&task->base\))/\1, \&context->base)/' "$tree/$lima/lima_sched.c"
	sed -i 's/drm_gem_shmem_free(&bo->base)/drm_gem_shmem_free_object(obj)/' "$tree/$lima/lima_gem.c"
	sed -i 's/unsigned long caller0, //; s/caller0//g' "$tree/include/trace/events/rwmmio.h"
	cp -r "$tree" "$scratch/older"
	run_apply "$(just mali)" "$tree"
	grep -A1 'lima_timeline_enqueue(task)' "$tree/$lima/lima_sched.c" | grep -F 'push_job(&task->base, &context->base)'
	grep -A1 mali_trace_buffer_released "$tree/$lima/lima_gem.c" | grep -F 'drm_gem_shmem_free_object(obj)'
	same "$(grep -c caller0 "$tree/tools/testing/selftests/mali_trace/model/bus.c")" 0

	tree=$scratch/older
	sed -i 's/push_job(&task->base, &context->base)/push_job(\&task->base, vendor)/' "$tree/$lima/lima_sched.c"
	turned_down "conflict: .* does not apply to $lima/lima_sched.c" "$(just mali)" "$tree"
}

with_the_tool() {
	local copy=$scratch/checkout header=include/linux/coresight-pmu.h number

	mkdir "$copy"
	cp -r "$top"/{apply.sh,apply,VERSION,lab,module,patches,series,src,selftests,Documentation,kernel-config.fragment} "$copy"
	number=$(grep -l "^+++ b/$header" "$copy"/patches/*.patch | sed -n '1s|.*/\([0-9]*\)-.*|\1|p')
	printf 'Subject: a trial\nIf: Kbuild exists\n' | "$copy/lab/backport" new "$number-zz"
	KERNEL=6.12 EDITOR="sed -i '1a /* first */'" "$copy/lab/backport" edit "$number-zz" $header
	KERNEL=6.12 EDITOR="sed -i '2a /* second */'" "$copy/lab/backport" edit "$number-zz" $header
	"$copy/apply.sh" --export "$scratch/flat" "$coresight_only" "$(KERNEL=6.1 "$lab/stock-tree")"
	same "$(grep -A1 -Fx '+/* first */' "$scratch/flat/$number"-* | xargs)" '+/* first */ +/* second */'
}

# The toy series of the others takes the place of the real one.
check "lima with 5.15's interfaces, and not with a vendor's own" older_lima
check 'If chooses by what the tree holds' probes
check 'several fix-ups fold into the patch that they fix' folded_in
check 'a fix-up survives edits round it in a file of ours' survives_edits
check 'a fix-up that no longer fits is named' stale
check 'a hunk moved, and another replaced' replaced_and_moved
check 'a name that differs' renamed
check 'whole files dropped, and one added' dropped_files
check 'a patch left out, with the reason' omits patch 0120-one-second 'new.c old.c third.c'
check 'a part left out, with the reason' omits part 'the part one' 'old.c third.c'
check 'bad headers' bad_headers
check 'a patch that is cut short, or left empty' damaged_patches
check 'each real fix-up has a patch and a short subject' real_fixups
check 'lab/backport makes and edits a fix-up' with_the_tool
finish
