/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The PMU tracer's register reads, for ARMv7.
 */
#ifndef __ASM_PMU_TRACE_H
#define __ASM_PMU_TRACE_H

#include <linux/perf_event.h>
#include <linux/string.h>
#include <asm/barrier.h>

#define PMU_TRACE_LAST_KNOWN_IDX	31

static inline bool pmu_trace_has_architected_registers(const char *pmu_name)
{
	return strstarts(pmu_name, "armv7_") || strstarts(pmu_name, "armv8_");
}

static __always_inline bool pmu_trace_irq_may_be_nmi(void)
{
	return false;
}

/* Not read_pmccntr(): that is a 64-bit access, which ARMv7 does not have. */
static __always_inline u32 pmu_trace_read_cycle_register(void)
{
	return armv8pmu_pmccntr_read_reg();
}

/* PMSELR is the driver's, so it is put back as it was. */
static __always_inline u32 pmu_trace_read_event_register(int n)
{
	u32 selected = armv8pmu_pmselr_read_reg();
	u32 value;

	armv8pmu_pmselr_write_reg(n);
	isb();
	value = armv8pmu_pmxevcntr_read_reg();
	armv8pmu_pmselr_write_reg(selected);

	return value;
}

#endif /* __ASM_PMU_TRACE_H */
