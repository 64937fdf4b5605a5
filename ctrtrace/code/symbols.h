/* SPDX-License-Identifier: GPL-2.0 */
/* The functions in an ELF file's tables of symbols. */
#ifndef CODE_SYMBOLS_H
#define CODE_SYMBOLS_H

#include "code/object.h"

/* @debug is its debug file, whose elf may be NULL. Returns false if both are stripped. */
bool symbols_list(const struct object *object, const struct object *debug, symbol_fn take,
		  void *data);
/* The same, with the debug file that is installed. */
bool object_list_functions(const struct object *object, symbol_fn take, void *data);

#endif
