/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The register reads behind arch/arm64/kernel/perf_trace_direct.c, for ARMv7.
 */
#ifndef __ASM_PERF_TRACE_REGS_H
#define __ASM_PERF_TRACE_REGS_H

#include <linux/perf_event.h>
#include <linux/string.h>
#include <asm/barrier.h>

#define PTC_LAST_KNOWN_IDX	31

static inline bool ptc_has_architected_registers(const char *pmu_name)
{
	return strstarts(pmu_name, "armv7_") || strstarts(pmu_name, "armv8_");
}

/* Not read_pmccntr(): that is a 64-bit access, which ARMv7 does not have. */
static __always_inline u32 ptc_read_cycle_register(void)
{
	return armv8pmu_pmccntr_read_reg();
}

/* PMSELR is the driver's, so it is put back as it was. */
static __always_inline u32 ptc_read_event_register(int n)
{
	u32 selected = armv8pmu_pmselr_read_reg();
	u32 value;

	armv8pmu_pmselr_write_reg(n);
	isb();
	value = armv8pmu_pmxevcntr_read_reg();
	armv8pmu_pmselr_write_reg(selected);

	return value;
}

#endif /* __ASM_PERF_TRACE_REGS_H */
