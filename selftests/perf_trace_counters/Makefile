# SPDX-License-Identifier: GPL-2.0
ARCH ?= $(shell uname -m 2>/dev/null || echo not)

ifneq ($(filter aarch64 arm%,$(ARCH)),)
# "cost" is best run first, and "access" last.
TEST_GEN_PROGS := cost counts lists records cfg markers sharing passive overflow
TEST_GEN_PROGS += migration hotplug clusters power no_pmu old_paths from_boot stress access
endif

TEST_FILES := settings

CFLAGS += -O2 -Wall -Wextra -D_GNU_SOURCE= $(KHDR_INCLUDES)
LDLIBS += -lpthread

LIB_OBJECTS = $(patsubst lib/%.c,$(OUTPUT)/lib-%.o,$(wildcard lib/*.c))
EXTRA_CLEAN = $(LIB_OBJECTS)

include ../lib.mk

$(TEST_GEN_PROGS): $(LIB_OBJECTS)

# Every object depends on every header, and so every program does.
$(OUTPUT)/lib-%.o: lib/%.c $(wildcard lib/*.h)
	$(CC) $(CFLAGS) -c $< -o $@
