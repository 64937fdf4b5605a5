#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Drift round a hunk does not stop apply.sh, and no hunk lands in a wrong place.

# shellcheck source=toy.sh
. "$(dirname "$0")/toy.sh"

# Puts a vendor's own line on each side of every line that the series adds to a
# list, and so into the context of every such hunk.
crowd_lists() {
	local file

	for file in $(git -C "$tree" diff --name-only --diff-filter=M stock | grep -E '(Makefile|Kconfig|index.rst)$'); do
		git -C "$tree" diff -U99999 stock -- "$file" | sed '1,/^@@/d' | awk -v file="$file" '
			function vendor() {
				if (file ~ /Kconfig$/) print "config VENDOR_" ++n "\n\tbool\n"
				else if (file ~ /rst$/) print "   vendor-" ++n
				else print "obj-y += vendor_" ++n ".o"
			}
			/^\+/ && last ~ /^ / && last !~ /\\$/ && (file ~ /rst$/ || /^\+([^\t]|$)/) { vendor() }
			!/^\+/ { print substr($0, 2) }
			{ last = $0 }' >"$scratch/vendor"
		install -D -m 644 "$scratch/vendor" "$scratch/crowded/$file"
	done
	git -C "$tree" reset -q --hard stock
	cp -r "$scratch/crowded/." "$tree"
	commit_all "$tree" Vendor
}

changed_lines() {
	git -C "$tree" diff -U0 "$1" | grep '^[-+]' | sort
}

real_lists() {
	git_tree 7.3
	git -C "$tree" am -q "${patches[@]}"
	changed_lines stock >"$scratch/expected"
	crowd_lists
	git -C "$tree" tag vendor
	refuses 'patch does not apply' git -C "$tree" am "${patches[@]}"
	git -C "$tree" am --abort
	run_apply "$tree"
	changed_lines vendor | diff "$scratch/expected" -
}

# set_up PATH OLD NEW VENDOR: a patch from OLD to NEW, and a tree that has VENDOR.
set_up() {
	new_toy
	diff_between "$1" "$2" "$3" | toy_patch 0110-toy-change
	put "$1" "$4"
}

# gives PATH OLD NEW VENDOR EXPECTED
gives() {
	set_up "$@"
	run_apply "$tree"
	holds "$1" "$5"
}

# conflicts PATH OLD NEW VENDOR
conflicts() {
	set_up "$@"
	turned_down "conflict: 0110-toy-change.patch does not apply to $1" "$tree"
}

# c_function NAME STATEMENT...
c_function() {
	printf 'void %s(void)\\n{\\n' "$1"
	printf '\\t%s();\\n' "${@:2}"
	printf '}\\n\\n'
}

entry() {
	printf 'config %s\\n\\tbool "%s"\\n\\thelp\\n\\t  About %s.\\n\\n' "$1" "$1" "$1"
}

f() {
	c_function f "$@"
}

twin=$(c_function twin a b c d e g)

check "a vendor's entries round every real hunk in a list" real_lists

check 'Makefile: both neighbours gone' gives x/Makefile \
	'a\nb\nc\nd\ne\nf\n' 'a\nb\nc\nNEW\nd\ne\nf\n' 'z\na\nv\nf\n' 'z\na\nNEW\nv\nf\n'
check 'Makefile: at the end, after entries of the vendor' gives x/Makefile \
	'a\nb\nc\n' 'a\nb\nc\nNEW\n' 'v\nw\n' 'v\nw\nNEW\n'
check 'Makefile: not inside a continued line' gives x/Makefile \
	'a\nb\nc\nd\n' 'a\nb\nNEW\nc\nd\n' 'a\nb\nv \\\nc\nd\n' 'a\nb\nNEW\nv \\\nc\nd\n'
check 'Makefile: not into the conditional above' conflicts x/Makefile \
	'ifdef A\na\nendif\nb\n' 'ifdef A\na\nendif\nNEW\nb\n' 'ifdef A\na\nv\nendif\nifdef V\nw\nendif\n'
check 'Makefile: a changed line among strangers' gives x/Makefile \
	'a\nb = 1\nc\n' 'a\nb = 2\nc\n' 'v\nb = 1\nw\n' 'v\nb = 2\nw\n'
check 'Kconfig: not into the middle of an entry' gives Kconfig \
	"$(entry A)$(entry B)" "$(entry A)$(entry NEW)$(entry B)" \
	"$(entry A)\t  More.\n\n$(entry V)" "$(entry A)\t  More.\n\n$(entry NEW)$(entry V)"
check 'Kconfig: a select stays in its own entry' gives Kconfig \
	'config A\n\tselect X\n\tselect Y\n' 'config A\n\tselect X\n\tselect NEW\n\tselect Y\n' \
	'config A\n\tbool\n\nconfig B\n\tselect X\n\tselect Y\n' \
	'config A\n\tselect NEW\n\tbool\n\nconfig B\n\tselect X\n\tselect Y\n'
check 'an index: the neighbours are in another order' gives index.rst \
	'Title\n\n   a\n   b\n   c\n\nNext\n' 'Title\n\n   a\n   b\n   c\n   new\n\nNext\n' \
	'Other\n\n   v\n   a\n   w\n' 'Other\n\n   v\n   a\n   new\n   w\n'

check "C: an #include among the vendor's" gives a.c \
	'#include <a>\n#include <b>\n' '#include <a>\n#include <new>\n#include <b>\n' \
	'#include <a>\n#include <v>\n' '#include <a>\n#include <new>\n#include <v>\n'
check 'C: drift beyond the nearest lines' gives a.c \
	"$(f a b c d)" "$(f a b new c d)" "$twin$(f a v b c w)" "$twin$(f a v b new c w)"
check 'C: a changed line with one neighbour left' gives a.c \
	"$(f a b c)" "$(f a new c)" "$(f a v b c)" "$(f a v new c)"
check "C: a new function beside the vendor's" gives a.c \
	"$(f a)$twin" "$(f a)$(c_function new b)$twin" "$(f a)$(c_function v c)$twin" \
	"$(f a)$(c_function v c)$(c_function new b)$twin"
check 'C: a definition after the #include that it followed' gives a.c \
	"#include <a>\n\n$twin" "#include <a>\n\nint new;\n\n$twin" "#include <a>\n\n$(f v)" "#include <a>\n\nint new;\n\n$(f v)"
check "C: a member among the vendor's" gives a.h \
	'struct s {\n\tint a;\n};\n' 'struct s {\n\tint a;\n\tint new;\n};\n' \
	'struct s {\n\tint a;\n\tVENDOR(1);\n};\n' 'struct s {\n\tint a;\n\tint new;\n\tVENDOR(1);\n};\n'
check "C: a vendor's comment at the very place" gives a.c \
	"$(f a b)" "$(f a new b)" 'void f(void)\n{\n\ta();\n\t/* v */\n\tb();\n}\n' \
	'void f(void)\n{\n\ta();\n\tnew();\n\t/* v */\n\tb();\n}\n'
check 'C: a statement behind a comment is no comment' conflicts a.c \
	"$(f a b)" "$(f a new b)" 'void f(void)\n{\n\ta();\n\t/* v */ v(); /* w */\n\tb();\n}\n'
check 'C: a statement stays with its paragraph' gives a.c \
	'void f(void)\n{\n\ta();\n\n\tb();\n}\n' 'void f(void)\n{\n\ta();\n\tend();\n\n\tb();\n}\n' \
	'void f(void)\n{\n\ta();\n\n\tv();\n}\n' 'void f(void)\n{\n\ta();\n\tend();\n\n\tv();\n}\n'
check "C: a paragraph of its own, where the vendor has one too" conflicts a.c \
	'void f(void)\n{\n\ta();\n\n\tb();\n}\n' 'void f(void)\n{\n\ta();\n\n\tnew();\n\n\tb();\n}\n' \
	'void f(void)\n{\n\ta();\n\n\tv();\n\n\tb();\n}\n'
check 'C: the right one of two alike functions' gives a.c \
	"$(f a b c d e g)$twin" "$(f a b c new d e g)$twin" "$twin$(f a b c d e g)" "$twin$(f a b c new d e g)"
check 'C: never the twin, though all its context matches' conflicts a.c \
	"$(f a b c d e g)$twin" "$(f a b c new d e g)$twin" "$twin$(f v w)"
check "C: a vendor's statement at the very place" conflicts a.c \
	"$(f a b c d)" "$(f a b new c d)" "$(f a b unlock c d)"
check 'C: two places that fit' conflicts a.c \
	"$(f a b c d)" "$(f a b new c d)" "$(f v b c w b c)"
check 'C: the vendor changed the same line' conflicts a.c \
	"$(f a b c)" "$(f a new c)" "$(f a v c)"
check 'C: a line alone does not make a place' conflicts a.c \
	"$(f a b c)" "$(f a new c)" "$(f a v c w b x)"
check 'C: braces and blank lines do not make a place' conflicts a.c \
	"$(f a b c d)$twin" "$(f a b c d new)$twin" "$(f a b c d v)$(c_function w x)"
finish
