# SPDX-License-Identifier: GPL-2.0
CFLAGS += -O2 -Wall -Wextra -Wno-unused-parameter -std=gnu11 -D_GNU_SOURCE= $(KHDR_INCLUDES)
# For the BPF instruction macros; the headers of the C library come first.
CFLAGS += -idirafter ../../../include
LDFLAGS += -static

# A benchmark: it is installed, and never run as a test.
TEST_GEN_FILES := perf_trace_bench

SOURCES := counters.c ftrace.c main.c measure.c relay.c report.c rows.c
SOURCES += bpf.c perf.c
LOCAL_HDRS += bench.h

include ../trace_helpers/helpers.mk
include ../lib.mk

$(OUTPUT)/perf_trace_bench: $(SOURCES) $(TRACE_HELPERS) $(LOCAL_HDRS)
	$(LINK.c) $(filter %.c,$^) $(LDLIBS) -o $@
