// SPDX-License-Identifier: GPL-2.0
/*
 * Starting and stopping a list on every CPU, as they come and go.
 *
 * A kernel counter stays dead once its CPU has been offline. So each CPU starts
 * its source in a hotplug callback, which runs on that CPU and never fails.
 */

#include <linux/cpu.h>
#include <linux/cpuhotplug.h>

#include "claimed.h"
#include "consumer.h"
#include "hotplug.h"
#include "passive.h"
#include "pmu.h"

/* Valid from pmu_trace_start_cpus() to pmu_trace_stop_cpus(). */
static const struct pmu_trace_list *started_list;
static const struct pmu_trace_source *source;
static enum cpuhp_state hotplug_state;

static int start_cpu(unsigned int cpu)
{
	struct pmu_trace_cpu *pc = per_cpu_ptr(&pmu_trace_cpus, cpu);

	pc->pmu = pmu_trace_pmu_of(cpu);
	pc->layout = (struct pmu_trace_layout){
		.names	= started_list->names,
		.inst	= PMU_TRACE_NO_COLUMN,
	};
	source->start(pc, started_list);

	local_irq_disable();
	pmu_trace_set_source(pc, source);
	pmu_trace_start_consumers();
	local_irq_enable();

	return 0;
}

static int stop_cpu(unsigned int cpu)
{
	local_irq_disable();
	pmu_trace_stop_consumers();
	pmu_trace_set_source(per_cpu_ptr(&pmu_trace_cpus, cpu), NULL);
	local_irq_enable();

	if (source->stop)
		source->stop();

	return 0;
}

/**
 * pmu_trace_start_cpus() - start counting on every CPU, now and when it comes up
 * @list:	what to count; it must stay until pmu_trace_stop_cpus()
 * @may_fail:	give everything back if a CPU has no room for a strict list
 *
 * Return: 0, or an errno.
 */
int pmu_trace_start_cpus(const struct pmu_trace_list *list, bool may_fail)
{
	int ret;

	started_list = list;
	source = list->policy == PMU_TRACE_PASSIVE ? &pmu_trace_passive : &pmu_trace_claimed;

	cpus_read_lock();
	ret = cpuhp_setup_state_cpuslocked(CPUHP_AP_ONLINE_DYN, "trace/perf_counters:online",
					   start_cpu, stop_cpu);
	if (ret < 0) {
		cpus_read_unlock();
		return ret;
	}
	hotplug_state = ret;
	ret = source->check ? source->check(list) : 0;
	cpus_read_unlock();

	if (!ret || !may_fail || list->policy != PMU_TRACE_STRICT)
		return 0;

	pmu_trace_stop_cpus();
	return ret;
}

void pmu_trace_stop_cpus(void)
{
	cpuhp_remove_state(hotplug_state);
}
