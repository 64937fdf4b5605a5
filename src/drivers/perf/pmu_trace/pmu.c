// SPDX-License-Identifier: GPL-2.0
/*
 * Which PMU a CPU has, and which events.
 *
 * The PMU's driver is asked each time, so there is no table of cores here to
 * keep up. The pmu_trace_pmu_*_event() functions return an event's number, or
 *
 *   -ENOENT  this PMU does not have the event
 *   -EINVAL  its driver has never heard the name
 *   -ERANGE  the number has more bits than the PMU takes
 *   -ENOMEM
 */

#include <linux/device.h>
#include <linux/percpu.h>
#include <linux/slab.h>

#include "pmu.h"

/* The value of arm_pmu.pmuver for PMUv3.0, whose event numbers have ten bits. */
#define PMUVER_V3P0		(IS_ENABLED(CONFIG_ARM64) ? 1 : 3)
#define V3P0_LAST_EVENT		0x3ff

/* A CPU's PMU is never unregistered, so what was found once stays valid. */
static DEFINE_PER_CPU(struct arm_pmu *, known_pmu);

struct perf_event *pmu_trace_create_counter(struct perf_event_attr *attr, unsigned int cpu)
{
	struct perf_event *event = perf_event_create_kernel_counter(attr, cpu, NULL, NULL, NULL);

	if (event != ERR_PTR(-EOPNOTSUPP))
		return event;

	/* Some releases of Apple's driver cannot count a guest, and must be told not to. */
	attr->exclude_guest = 1;
	return perf_event_create_kernel_counter(attr, cpu, NULL, NULL, NULL);
}

/*
 * Any driver may take a generic event. Only an arm_pmu points to the array of
 * groups that follows it, and comparing addresses reads nothing outside @pmu.
 */
static bool is_arm_pmu(struct pmu *pmu)
{
	return pmu->attr_groups == to_arm_pmu(pmu)->attr_groups;
}

/* perf picks the driver. The event stays disabled, and takes no counter. */
static void find_pmu(unsigned int cpu)
{
	struct perf_event_attr attr = {
		.type		= PERF_TYPE_HARDWARE,
		.size		= sizeof(attr),
		.config		= PERF_COUNT_HW_CPU_CYCLES,
		.disabled	= 1,
	};
	struct perf_event *event;
	struct arm_pmu *pmu;
	unsigned int peer;

	event = pmu_trace_create_counter(&attr, cpu);
	if (IS_ERR(event))
		return;

	if (is_arm_pmu(event->pmu)) {
		/* This also finds the PMU of a CPU that is offline. */
		pmu = to_arm_pmu(event->pmu);
		for_each_cpu(peer, &pmu->supported_cpus)
			WRITE_ONCE(per_cpu(known_pmu, peer), pmu);
	}

	perf_event_release_kernel(event);
}

/* Returns NULL for a CPU that has no PMU. May sleep. */
struct arm_pmu *pmu_trace_pmu_of(unsigned int cpu)
{
	if (!READ_ONCE(per_cpu(known_pmu, cpu)))
		find_pmu(cpu);

	return READ_ONCE(per_cpu(known_pmu, cpu));
}

/*
 * A driver tells an event's number only through map_event(), which wants a
 * perf_event. A real one would have to be opened on an online CPU, and would
 * keep the number in a form of the driver's own, so this one is made up.
 */
static int map_event(struct arm_pmu *pmu, u32 type, u64 config)
{
	struct perf_event *event;
	int number;

	event = kzalloc_obj(*event);
	if (!event)
		return -ENOMEM;

	event->pmu = &pmu->pmu;
	event->attr.type = type;
	event->attr.config = config;
	number = pmu->map_event(event);
	kfree(event);

	return number < 0 ? -ENOENT : number;
}

int pmu_trace_pmu_generic_event(struct arm_pmu *pmu, enum perf_hw_id id)
{
	return map_event(pmu, PERF_TYPE_HARDWARE, id);
}

int pmu_trace_pmu_numbered_event(struct arm_pmu *pmu, u64 number)
{
	int mapped = map_event(pmu, pmu->pmu.type, number);

	/* The core would count another event, and its driver does not check. */
	if (pmu->pmuver == PMUVER_V3P0 && number > V3P0_LAST_EVENT)
		return -ERANGE;

	/* The drivers silently drop the bits that do not fit. */
	return mapped >= 0 && mapped != number ? -ERANGE : mapped;
}

/* The drivers keep the number in different places, but print it alike. */
static int read_event_attr(struct device *dev, struct attribute *attr)
{
	struct device_attribute *dev_attr = container_of(attr, struct device_attribute, attr);
	char *page = (char *)get_zeroed_page(GFP_KERNEL);
	int number;

	if (!page)
		return -ENOMEM;

	if (dev_attr->show(dev, dev_attr, page) < 0 || sscanf(page, "event=%i", &number) != 1)
		number = -ENOENT;
	free_page((unsigned long)page);

	return number;
}

/* @name is that of a file in the PMU's events/ directory in sysfs. */
int pmu_trace_pmu_named_event(struct arm_pmu *pmu, const char *name)
{
	const struct attribute_group *group = pmu->attr_groups[ARMPMU_ATTR_GROUP_EVENTS];
	struct device *dev = pmu->pmu.dev;
	int i;

	if (!group || !dev)
		return -EINVAL;

	for (i = 0; group->attrs[i]; i++) {
		if (strcmp(group->attrs[i]->name, name))
			continue;
		if (group->is_visible && !group->is_visible(&dev->kobj, group->attrs[i], i))
			return -ENOENT;
		return read_event_attr(dev, group->attrs[i]);
	}

	return -EINVAL;
}
