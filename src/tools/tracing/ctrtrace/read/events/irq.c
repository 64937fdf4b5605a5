// SPDX-License-Identifier: GPL-2.0

#include "read/events/irq.h"

#define ORDINARY_EVENT(its_system, its_name, its_record, its_fields) {	\
	.system = its_system,						\
	.name = TEXT(its_name),						\
	.record = its_record,						\
	.fields = its_fields,						\
	.nr_fields = ARRAY_SIZE(its_fields),				\
}

static const struct event_field entry_fields[] = {
	{ "irq", "irq=", VALUE_INT, INTO(irq) },
	{ "name", " name=", VALUE_REST, INTO(text) },
	{ "common_pid", NULL, VALUE_INT, INTO(pid) },
};

static const struct event_field exit_fields[] = {
	{ "irq", "irq=", VALUE_INT, INTO(irq) },
	{ "common_pid", NULL, VALUE_INT, INTO(pid) },
};

static const struct event_field softirq_fields[] = {
	{ "vec", "vec=", VALUE_INT, INTO(irq) },
	{ "common_pid", NULL, VALUE_INT, INTO(pid) },
};

static const struct event_field frequency_fields[] = {
	{ "state", "state=", VALUE_U32, INTO(frequency.khz) },
	{ "cpu_id", " cpu_id=", VALUE_U32, INTO(frequency.cpu) },
};

const struct event_type irq_entry_event =
	ORDINARY_EVENT("irq", "irq_handler_entry", RECORD_IRQ_ENTRY, entry_fields);
const struct event_type irq_exit_event =
	ORDINARY_EVENT("irq", "irq_handler_exit", RECORD_IRQ_EXIT, exit_fields);
const struct event_type softirq_entry_event =
	ORDINARY_EVENT("irq", "softirq_entry", RECORD_SOFTIRQ_ENTRY, softirq_fields);
const struct event_type softirq_exit_event =
	ORDINARY_EVENT("irq", "softirq_exit", RECORD_SOFTIRQ_EXIT, softirq_fields);
const struct event_type frequency_event =
	ORDINARY_EVENT("power", "cpu_frequency", RECORD_FREQUENCY, frequency_fields);
