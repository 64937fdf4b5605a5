// SPDX-License-Identifier: GPL-2.0
/*
 * perf_trace_counters.direct, another name for pmu_trace.direct.
 *
 * It gives us /sys/module/perf_trace_counters, and no module loads while its
 * directory is taken. Pixel phones do not boot without a module of that name,
 * so the directory is given up as soon as one arrives.
 */

#include <linux/kobject.h>
#include <linux/module.h>
#include <linux/notifier.h>
#include <linux/string.h>

#include "direct.h"

#define OLD_NAME	"perf_trace_counters"

#undef MODULE_PARAM_PREFIX
#define MODULE_PARAM_PREFIX OLD_NAME "."
module_param_named(direct, pmu_trace_direct_wanted, bool, 0644);

#if defined(CONFIG_MODULES) && defined(CONFIG_SYSFS)
/* The module's own directory is made after this notification. */
static int make_way(struct notifier_block *nb, unsigned long state, void *data)
{
	/* Built-in parameters cannot be freed, so this reference is kept. */
	static struct kobject *directory;
	struct module *mod = data;

	if (state == MODULE_STATE_COMING && !directory && !strcmp(mod->name, OLD_NAME)) {
		directory = kset_find_obj(module_kset, OLD_NAME);
		kobject_del(directory);
	}

	return NOTIFY_OK;
}

static struct notifier_block module_notifier = {
	.notifier_call = make_way,
};

static int __init old_param_init(void)
{
	return register_module_notifier(&module_notifier);
}
late_initcall(old_param_init);
#endif
