# SPDX-License-Identifier: GPL-2.0

obj-$(CONFIG_DRM_MALI_TRACE) += mali_trace.o
