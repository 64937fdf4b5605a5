# SPDX-License-Identifier: GPL-2.0
ARCH ?= $(shell uname -m 2>/dev/null || echo not)

ifneq ($(filter aarch64 arm%,$(ARCH)),)
# "cost" tells most before the tracer is first on, and "access" can end in lockdown.
SOURCES := $(wildcard cost.c) $(filter-out cost.c access.c,$(sort $(wildcard *.c))) $(wildcard access.c)
TEST_GEN_PROGS := $(basename $(SOURCES))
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
