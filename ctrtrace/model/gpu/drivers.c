// SPDX-License-Identifier: GPL-2.0

#include <fnmatch.h>

#include "model/gpu/drivers.h"

/* The first that matches counts. */
static const struct {
	const char *pattern;
	struct ring_traits traits;
} known[] = {
	{ "[gp]p",		{ TEXT("lima"), RING_HARDWARE, 1, true } },
	{ "pan_js",		{ TEXT("panfrost"), RING_HARDWARE, MAX_ALIKE_RINGS, true } },
	{ "fragment",		{ TEXT("panfrost"), RING_HARDWARE, 1, true } },
	{ "vertex-tiler",	{ TEXT("panfrost"), RING_HARDWARE, 1, true } },
	{ "compute-only",	{ TEXT("panfrost"), RING_HARDWARE, 1, true } },
	{ "v3d_cpu",		{ TEXT("v3d"), RING_CPU } },
	{ "v3d_*",		{ TEXT("v3d"), RING_HARDWARE, 1 } },
	{ "*.gpu",		{ TEXT("etnaviv"), RING_HARDWARE, 1 } },
	{ "ring[0-3]",		{ TEXT("msm"), RING_SHARED } },
	{ "gfx*",		{ TEXT("amdgpu"), RING_SHARED } },
	{ "comp_*",		{ TEXT("amdgpu"), RING_SHARED } },
	{ "sdma*",		{ TEXT("amdgpu"), RING_SHARED } },
	{ "*vm-bind",		{ TEXT("binding"), RING_CPU } },
};

struct ring_traits traits_of_ring(struct text name)
{
	struct ring_traits traits = { { name.s, strcspn(name.s, "-_0123456789") }, RING_FIRMWARE };

	for (size_t i = 0; i < ARRAY_SIZE(known); i++)
		if (!fnmatch(known[i].pattern, name.s, 0))
			return known[i].traits;
	return traits;
}
