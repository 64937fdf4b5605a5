# SPDX-License-Identifier: GPL-2.0
#
#   make                     needs libtracefs 1.6, libtraceevent and libtracecmd 1.3
#   make STATIC=1            one file for a device; it cannot read trace.dat
#   make install install-doc the second needs rst2man
#
# O=, CROSS_COMPILE=, PKG_CONFIG=, EXTRA_CFLAGS=, DESTDIR= and prefix= do the usual.

O		?= .
prefix		?= /usr/local
PKG_CONFIG	?= pkg-config
RST2MAN		?= rst2man
CFLAGS		?= -O2 -g

ifeq ($(origin CC),default)
CC := $(CROSS_COMPILE)gcc
endif

sources := $(sort $(wildcard *.c))

ifeq ($(STATIC),1)
sources := $(filter-out tracedat.c,$(sources))
# libtraceevent could load plugins, but we never ask it to.
link := -static -Wl,--wrap=dlopen,--undefined=abort,--defsym=__wrap_dlopen=abort
endif

libraries := $(if $(filter tracedat.c,$(sources)),libtracecmd) \
	     $(if $(filter binary.c,$(sources)),libtracefs libtraceevent)

ifneq ($(strip $(libraries)),)
ifneq ($(MAKECMDGOALS),clean)
ifneq ($(shell $(PKG_CONFIG) --exists $(libraries) && echo y),y)
$(error $(PKG_CONFIG) needs the development files of: $(strip $(libraries)))
endif
includes := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(libraries)))
link += $(shell $(PKG_CONFIG) --libs $(libraries))
endif
endif

flags := -std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Wall -Wextra -Werror \
	 -Wno-unused-parameter -Wshadow -Wmissing-prototypes \
	 $(includes) $(CFLAGS) $(EXTRA_CFLAGS)
objects := $(sources:%.c=$(O)/%.o)

$(O)/ctrtrace: $(objects)
	$(CC) $(flags) $(LDFLAGS) -o $@ $^ $(link)

$(O)/%.o: %.c Makefile
	@mkdir -p $(O)
	$(CC) $(CPPFLAGS) $(flags) -MMD -MP -c -o $@ $<

$(O)/ctrtrace.1: ../../../Documentation/tools/ctrtrace/ctrtrace.rst
	$(RST2MAN) --halt=warning $< $@

doc: $(O)/ctrtrace.1

install: $(O)/ctrtrace
	install -D $< $(DESTDIR)$(prefix)/bin/ctrtrace

install-doc: $(O)/ctrtrace.1
	install -D -m 644 $< $(DESTDIR)$(prefix)/share/man/man1/ctrtrace.1

clean:
	rm -f $(O)/ctrtrace $(O)/ctrtrace.1 $(O)/*.o $(O)/*.d

.PHONY: doc install install-doc clean

-include $(objects:.o=.d)
