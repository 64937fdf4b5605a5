// SPDX-License-Identifier: GPL-2.0
/* Only for STATIC=1: libtraceevent could load plugins, but we never ask it to. */

#include <dlfcn.h>
#include <stddef.h>

void *dlopen(const char *file, int mode)
{
	return NULL;
}
