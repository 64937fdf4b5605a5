# SPDX-License-Identifier: GPL-2.0
CFLAGS += -O1 -Wall -std=gnu11 -D_GNU_SOURCE= $(KHDR_INCLUDES)
LDLIBS += -pthread

# All but live_test need model/, which Documentation/trace/mali.rst says how to build.
TEST_GEN_PROGS := live_test events_test lima_test panfrost_test
TEST_GEN_FILES := mali_jobs

LOCAL_HDRS += $(wildcard *.h) model/job.h

include ../lib.mk

$(TEST_GEN_PROGS): files.c rules.c trace.c
$(filter-out %/live_test,$(TEST_GEN_PROGS)) $(TEST_GEN_FILES): gpu.c
