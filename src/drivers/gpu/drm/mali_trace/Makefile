# SPDX-License-Identifier: GPL-2.0

# define_trace.h looks for mali_linux_trace.h on the include path.
CFLAGS_mali_trace.o := -I$(src)

obj-$(CONFIG_DRM_MALI_TRACE) += mali_trace.o
