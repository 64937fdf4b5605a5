// SPDX-License-Identifier: GPL-2.0
/* A PMU that takes the generic hardware events, and is no arm_pmu. */
#include <linux/module.h>
#include <linux/perf/arm_pmu.h>

/* What follows the PMU would be an arm_pmu's CPUs, name and methods. */
static struct {
	struct pmu pmu;
	u8 poison[sizeof(struct arm_pmu)];
} foreign;

static int taken;
module_param(taken, int, 0444);

static int foreign_event_init(struct perf_event *event)
{
	if (event->attr.type != PERF_TYPE_HARDWARE)
		return -ENOENT;

	taken++;
	return 0;
}

static int foreign_add(struct perf_event *event, int flags)
{
	return 0;
}

static void foreign_nop(struct perf_event *event, int flags)
{
}

static void foreign_read(struct perf_event *event)
{
}

static int __init foreign_init(void)
{
	foreign.pmu = (struct pmu){
		.task_ctx_nr	= perf_invalid_context,
		.event_init	= foreign_event_init,
		.add		= foreign_add,
		.del		= foreign_nop,
		.start		= foreign_nop,
		.stop		= foreign_nop,
		.read		= foreign_read,
	};
	memset(foreign.poison, 0x55, sizeof(foreign.poison));

	return perf_pmu_register(&foreign.pmu, "foreign", PERF_TYPE_RAW);
}
module_init(foreign_init);

MODULE_DESCRIPTION("A CPU PMU that is no arm_pmu");
MODULE_LICENSE("GPL");
