# SPDX-License-Identifier: GPL-2.0
#
# For a Makefile in a sibling directory, to include before ../lib.mk.
TRACE_HELPERS := $(addprefix ../trace_helpers/,files.c tracefs.c undo.c)

LOCAL_HDRS += $(TRACE_HELPERS:.c=.h)
LDLIBS += -pthread
