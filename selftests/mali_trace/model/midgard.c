// SPDX-License-Identifier: GPL-2.0
/*
 * A Mali-T860, as far as panfrost can tell.
 *
 * Each slot runs one job and holds the next, which starts by itself unless a
 * failure is pending. A job that is fated to need memory faults at the address
 * in its HEAD_HI, and goes on if the driver maps it. The cycle counter follows
 * the clock while it is started, and a reset stops it and loses its value.
 */
#include <linux/bitops.h>
#include <linux/sizes.h>

#include "panfrost/panfrost_regs.h"
#include "model.h"

#define NR_SLOTS		3
#define NR_ADDRESS_SPACES	8
#define ADDRESS_SPACE(config)	((config) & 0xf)

#define STATUS_DONE		0x01
#define STATUS_STOPPED		0x03
#define STATUS_ACTIVE		0x08
#define STATUS_READ_FAULT	0x42
#define STATUS_INVALID_PC	0x50
#define TRANSLATION_FAULT	(0xc3 | AS_FAULTSTATUS_ACCESS_TYPE_WRITE)

/* The cycle counter: its two commands and its two registers */
#define CYCLES_START		0x05
#define CYCLES_STOP		0x06
#define CYCLES_LO		0x90
#define CYCLES_HI		0x94

/* So that the first job after a reset takes the counter past 2^32. */
#define CYCLES_AT_RESET		0xffff0000

/* The three interrupt blocks have their registers in this order. */
enum { IRQ_RAW = 0x0, IRQ_CLEAR = 0x4, IRQ_MASK = 0x8, IRQ_STATUS = 0xc };
enum { GPU_IRQ, JOB_IRQ, MMU_IRQ, NR_IRQS };

static const u32 irq_bases[NR_IRQS] = { GPU_INT_RAWSTAT, JOB_INT_RAWSTAT, MMU_INT_RAWSTAT };

struct slot {
	struct model_timer timer;
	u32 job, address, config, status;
	bool next_issued, second_half, stalled;
};

static struct model_irq irqs[NR_IRQS];
static struct slot slots[NR_SLOTS];
static u32 fault_addresses[NR_ADDRESS_SPACES];
static bool powered;
/* While the counter runs, less the clock's cycles. */
static u64 cycle_count;

static void drive_irqs(void)
{
	int i;

	for (i = 0; i < NR_IRQS; i++)
		model_irq_drive(&irqs[i], model_irq_status(&irqs[i]));
}

static void run_half(struct slot *slot)
{
	slot->stalled = false;
	model_timer_start(&slot->timer, MODEL_JOB_US(slot->job) / 2);
}

static bool start_next_job(struct slot *slot)
{
	int n = slot - slots;

	if (!slot->next_issued || slot->status == STATUS_ACTIVE ||
	    (irqs[JOB_IRQ].raw & JOB_INT_MASK_ERR(n)))
		return false;

	slot->job = model_stored(JS_HEAD_NEXT_LO(n));
	slot->address = model_stored(JS_HEAD_NEXT_HI(n));
	slot->config = model_stored(JS_CONFIG_NEXT(n));
	slot->status = STATUS_ACTIVE;
	slot->next_issued = false;
	slot->second_half = false;
	model_stats.runs++;
	run_half(slot);
	return true;
}

static void end_job(struct slot *slot, u32 status)
{
	int n = slot - slots;

	model_timer_stop(&slot->timer);
	slot->status = status;
	slot->stalled = false;
	irqs[JOB_IRQ].raw |= status == STATUS_DONE ? JOB_INT_MASK_DONE(n) : JOB_INT_MASK_ERR(n);
	model_stats.chained_runs += start_next_job(slot);
}

static void meet_fate(struct slot *slot)
{
	switch (MODEL_JOB_FATE(slot->job)) {
	case MODEL_HANG:
		break;
	case MODEL_FAULT:
		end_job(slot, STATUS_INVALID_PC);
		break;
	case MODEL_MMU_FAULT:
	case MODEL_GROW_HEAP:
		slot->stalled = true;
		fault_addresses[ADDRESS_SPACE(slot->config)] = slot->address;
		irqs[MMU_IRQ].raw |= BIT(ADDRESS_SPACE(slot->config));
		break;
	default:
		run_half(slot);
	}
}

static void half_ended(struct model_timer *timer)
{
	struct slot *slot = container_of(timer, struct slot, timer);

	if (slot->second_half) {
		end_job(slot, STATUS_DONE);
	} else {
		slot->second_half = true;
		meet_fate(slot);
	}
	drive_irqs();
}

static void command_slot(struct slot *slot, u32 command)
{
	if (command == JS_COMMAND_SOFT_STOP && slot->status == STATUS_ACTIVE &&
	    MODEL_JOB_FATE(slot->job) != MODEL_HANG)
		end_job(slot, STATUS_STOPPED);
}

static void write_slot(struct slot *slot, u32 reg, u32 value)
{
	int n = slot - slots;

	if (reg == JS_COMMAND(n)) {
		command_slot(slot, value);
	} else if (reg == JS_COMMAND_NEXT(n)) {
		slot->next_issued = value == JS_COMMAND_START;
	} else if (slot->stalled && reg == AS_COMMAND(ADDRESS_SPACE(slot->config))) {
		/* The driver has mapped the page, or else takes the page tables away. */
		if (value == AS_COMMAND_FLUSH_PT)
			run_half(slot);
		else if (value == AS_COMMAND_UPDATE)
			end_job(slot, STATUS_READ_FAULT);
	}
	start_next_job(slot);
}

static u64 read_cycle_count(void)
{
	return cycle_count + (model_stats.counting_cycles ? model_cycles() : 0);
}

static void access_cycle_counter(void)
{
	model_stats.counter_accesses++;
	model_stats.accesses_asleep += !powered;
}

static void count_cycles(bool on)
{
	access_cycle_counter();
	cycle_count = read_cycle_count() - (on ? model_cycles() : 0);
	model_stats.counting_cycles = on;
}

static void reset_gpu(void)
{
	int i;

	for (i = 0; i < NR_SLOTS; i++) {
		model_timer_stop(&slots[i].timer);
		slots[i].status = 0;
		slots[i].next_issued = false;
		slots[i].stalled = false;
	}
	for (i = 0; i < NR_IRQS; i++) {
		irqs[i].raw = 0;
		irqs[i].mask = 0;
	}
	irqs[GPU_IRQ].raw = GPU_IRQ_RESET_COMPLETED;
	model_stats.counting_cycles = false;
	cycle_count = CYCLES_AT_RESET;
}

static void command_gpu(u32 command)
{
	if (command == GPU_CMD_SOFT_RESET)
		reset_gpu();
	else if (command == CYCLES_START || command == CYCLES_STOP)
		count_cycles(command == CYCLES_START);
}

static void midgard_write(u32 reg, u32 value)
{
	int i;

	if (reg == GPU_CMD)
		command_gpu(value);
	else if (reg == L2_PWRON_LO || reg == L2_PWROFF_LO)
		powered = reg == L2_PWRON_LO;

	for (i = 0; i < NR_IRQS; i++) {
		if (reg == irq_bases[i] + IRQ_CLEAR)
			irqs[i].raw &= ~value;
		else if (reg == irq_bases[i] + IRQ_MASK)
			irqs[i].mask = value;
	}
	for (i = 0; i < NR_SLOTS; i++)
		write_slot(&slots[i], reg, value);
	drive_irqs();
}

static u32 read_slot_states(void)
{
	u32 states = 0;
	int n;

	for (n = 0; n < NR_SLOTS; n++) {
		states |= (slots[n].status == STATUS_ACTIVE) << n;
		states |= slots[n].next_issued << (16 + n);
	}
	return states;
}

static u32 read_slots(u32 reg, u32 stored)
{
	int n;

	for (n = 0; n < NR_SLOTS; n++) {
		if (reg == JS_STATUS(n))
			return slots[n].status;
		if (reg == JS_COMMAND_NEXT(n))
			return slots[n].next_issued;
		/* A job that was soft-stopped will run again from its beginning. */
		if (reg == JS_TAIL_LO(n))
			return slots[n].job;
	}
	return stored;
}

static u32 read_address_spaces(u32 reg, u32 stored)
{
	int n;

	for (n = 0; n < NR_ADDRESS_SPACES; n++) {
		if (reg == AS_FAULTSTATUS(n))
			return TRANSLATION_FAULT;
		if (reg == AS_FAULTADDRESS_LO(n))
			return fault_addresses[n];
	}
	return stored;
}

static u32 midgard_read(u32 reg, u32 stored)
{
	int i;

	for (i = 0; i < NR_IRQS; i++) {
		if (reg == irq_bases[i] + IRQ_RAW)
			return irqs[i].raw;
		if (reg == irq_bases[i] + IRQ_STATUS)
			return model_irq_status(&irqs[i]);
	}

	switch (reg) {
	case GPU_ID:
		return 0x08602000;
	case GPU_MMU_FEATURES:
		return 40 << 8 | 48;	/* physical and virtual address bits */
	case GPU_AS_PRESENT:
		return BIT(NR_ADDRESS_SPACES) - 1;
	case GPU_JS_PRESENT:
		return BIT(NR_SLOTS) - 1;
	case GPU_SHADER_PRESENT_LO:
	case GPU_TILER_PRESENT_LO:
	case GPU_L2_PRESENT_LO:
		return 1;
	case SHADER_READY_LO:
	case TILER_READY_LO:
	case L2_READY_LO:
		return powered;
	case CYCLES_LO:
	case CYCLES_HI:
		access_cycle_counter();
		return read_cycle_count() >> (reg == CYCLES_HI ? 32 : 0);
	case JOB_INT_JS_STATE:
		return read_slot_states();
	}
	return reg < MMU_AS(0) ? read_slots(reg, stored) : read_address_spaces(reg, stored);
}

static int midgard_init(struct device_node *node)
{
	int n;

	for (n = 0; n < NR_SLOTS; n++)
		model_timer_init(&slots[n].timer, half_ended);

	return model_irq_init(&irqs[GPU_IRQ], node, "gpu") ?:
	       model_irq_init(&irqs[JOB_IRQ], node, "job") ?:
	       model_irq_init(&irqs[MMU_IRQ], node, "mmu");
}

const struct model_gpu model_midgard = {
	.init = midgard_init,
	.write = midgard_write,
	.read = midgard_read,
};
