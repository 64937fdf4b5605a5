# SPDX-License-Identifier: GPL-2.0
CFLAGS += -O1 -Wall -std=gnu11 -D_GNU_SOURCE= $(KHDR_INCLUDES)

TEST_GEN_PROGS := live_test
LOCAL_HDRS += rules.h trace.h

# These need model/, which Documentation/trace/mali.rst says how to build.
TEST_GEN_FILES := mali_jobs
TEST_GEN_PROGS += events_test
TEST_GEN_PROGS += lima_test
TEST_GEN_PROGS += panfrost_test
LOCAL_HDRS += gpu.h model/job.h
LOCAL_HDRS += fixture.h

include ../trace_helpers/helpers.mk
include ../lib.mk

$(TEST_GEN_PROGS): rules.c trace.c $(TRACE_HELPERS)
$(filter-out %/live_test,$(TEST_GEN_PROGS)) $(TEST_GEN_FILES): gpu.c
