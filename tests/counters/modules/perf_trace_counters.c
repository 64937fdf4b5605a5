// SPDX-License-Identifier: GPL-2.0
/* Has nothing of the module that Pixel phones load, but its name. */
#include <linux/module.h>

static int vendor;
module_param(vendor, int, 0444);

MODULE_DESCRIPTION("An empty module with a vendor's name");
MODULE_LICENSE("GPL");
