/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The register reads behind perf_trace_direct.c, for PMUv3. They write nothing
 * and need no barrier: the clock, which is read just before, has one.
 */
#ifndef __ASM_PERF_TRACE_REGS_H
#define __ASM_PERF_TRACE_REGS_H

#include <linux/perf_event.h>
#include <linux/perf/arm_pmuv3.h>
#include <linux/string.h>

#define PTC_LAST_KNOWN_IDX	ARMV8_PMU_INSTR_IDX

static inline bool ptc_has_architected_registers(const char *pmu_name)
{
	return strstarts(pmu_name, "armv8_") || strstarts(pmu_name, "armv9_");
}

static __always_inline u32 ptc_read_cycle_register(void)
{
	return read_sysreg(pmccntr_el0);
}

static __always_inline u32 ptc_read_event_register(int n)
{
	if (n == ARMV8_PMU_INSTR_IDX)
		return read_pmicntr();

	/* read_pmevcntrn() is not inlined, and so keeps its jump table. */
	PMEVN_SWITCH(n, RETURN_READ_PMEVCNTRN);
	return 0;
}

#endif /* __ASM_PERF_TRACE_REGS_H */
