/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The log as a consumer of the core: its event, and which sources it has.
 */
#ifndef _PMU_LOG_H
#define _PMU_LOG_H

#include "format.h"

#define DEFAULT_SOURCES	(SOURCE_SWITCH | SOURCE_WAKEUP | SOURCE_IRQ | SOURCE_MARKER)

u32 pmu_log_sources(void);
int pmu_log_choose_sources(u32 new);

#endif /* _PMU_LOG_H */
