/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The PMU tracer's register reads, for PMUv3. They write nothing and have no
 * barrier. The clock, which is read just before, has one unless the CPU has
 * FEAT_ECV; there a count may land in the slice next to its own.
 */
#ifndef __ASM_PMU_TRACE_H
#define __ASM_PMU_TRACE_H

#include <linux/cpufeature.h>
#include <linux/perf_event.h>
#include <linux/perf/arm_pmuv3.h>
#include <linux/string.h>

#define PMU_TRACE_LAST_KNOWN_IDX	ARMV8_PMU_INSTR_IDX

static inline bool pmu_trace_has_architected_registers(const char *pmu_name)
{
	return strstarts(pmu_name, "armv8_") || strstarts(pmu_name, "armv9_");
}

static __always_inline bool pmu_trace_irq_may_be_nmi(void)
{
	return system_uses_irq_prio_masking();
}

static __always_inline u32 pmu_trace_read_cycle_register(void)
{
	return read_sysreg(pmccntr_el0);
}

static __always_inline u32 pmu_trace_read_event_register(int n)
{
	if (n == ARMV8_PMU_INSTR_IDX)
		return read_pmicntr();

	/* read_pmevcntrn() is not inlined, and so keeps its jump table. */
	PMEVN_SWITCH(n, RETURN_READ_PMEVCNTRN);
	return 0;
}

#endif /* __ASM_PMU_TRACE_H */
