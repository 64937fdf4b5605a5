// SPDX-License-Identifier: GPL-2.0

#include "base/alloc.h"
#include "base/error.h"
#include "capture/functions/lookup.h"
#include "capture/functions/plan.h"
#include "code/arm64.h"
#include "code/callers.h"
#include "code/exits.h"
#include "code/go.h"

#define MAX_PARTS	8
/* Each probe takes time to set. With more callers, some calls end at their tail call. */
#define MAX_CALLERS	256

struct planner {
	struct probe_plan *plan;
	const struct function_request *request;
	const struct object *object;
	size_t nr_exits;
	size_t nr_jumps;
	size_t nr_callers;
};

static void __noreturn refuse(const struct planner *planner, const char *why)
{
	die("cannot probe '%s' in %s: %s", planner->request->name, planner->object->path, why);
}

static void add_probe(struct planner *planner, enum probe_kind kind, const struct object *object,
		      u64 offset)
{
	struct probe_plan *plan = planner->plan;

	for (size_t i = 0; i < plan->nr; i++)
		if (plan->at[i].kind == kind && plan->at[i].object == object &&
		    plan->at[i].offset == offset && (kind == PROBE_CALL || kind == PROBE_FRAME))
			refuse(planner, "it is named twice");
	plan->at = grow(plan->at, plan->nr, sizeof(*plan->at));
	plan->at[plan->nr++] = (struct planned_probe){
		kind, object, offset, planner->request->name,
	};
}

static void add_exit(enum exit_kind kind, u64 offset, void *data)
{
	struct planner *planner = data;

	if (kind == EXIT_UNPROBEABLE)
		refuse(planner, "it returns with retaa or retab, which the kernel cannot probe");
	add_probe(planner, kind == EXIT_RETURN ? PROBE_RETURN : PROBE_JUMP, planner->object,
		  offset);
	planner->nr_exits++;
	planner->nr_jumps += kind == EXIT_JUMP;
}

static void add_caller(const struct object *object, u64 offset, void *data)
{
	struct planner *planner = data;

	if (planner->nr_callers++ < MAX_CALLERS)
		add_probe(planner, PROBE_CALLER, object, offset);
}

static bool is_part_of(const struct found_function *part, const struct found_function *whole)
{
	size_t len = strlen(whole->symbol.name);

	return part->object == whole->object &&
	       !strncmp(part->symbol.name, whole->symbol.name, len) &&
	       text_begins(text_of(part->symbol.name + len), ".cold");
}

/* Returns the number of @parts. */
static size_t find_parts(const struct planner *planner, const struct found_function *function,
			 const struct found_function *all, size_t nr_all, struct code *parts)
{
	const struct symbol *symbol = &function->symbol;
	size_t nr = 1;

	if (symbol->address % INSN_SIZE ||
	    !object_code(function->object, symbol->address, symbol->size ?: INSN_SIZE, parts) ||
	    parts->size < INSN_SIZE)
		refuse(planner, "its symbol does not lead to code in that file");
	for (const struct found_function *other = all; other < all + nr_all; other++)
		if (nr < MAX_PARTS && is_part_of(other, function))
			nr += object_code(other->object, other->symbol.address, other->symbol.size,
					  &parts[nr]);
	return nr;
}

static void check_entry(const struct planner *planner, const struct symbol *symbol,
			const struct code *parts, size_t nr)
{
	if (symbol->is_indirect)
		refuse(planner, "it only chooses among other functions, as the library is loaded");
	if (!symbol->size && !planner->request->is_frame)
		refuse(planner, "its symbol has no size, so its returns cannot be found");
	if (!insn_can_be_probed(insn_at(parts, 0)))
		refuse(planner, "the kernel cannot probe its first instruction");
	if (!branches_to_entry(parts, nr))
		return;
	if (object_is_go(planner->object))
		refuse(planner,
		       "Go moves a call between stacks and threads, and may begin it anew");
	refuse(planner, "its first instruction is in a loop, so a call cannot be told from a turn");
}

void plan_function(struct probe_plan *plan, struct objects *objects,
		   const struct function_request *request)
{
	struct found_function *all;
	size_t nr = lookup_function(objects, request, &all);
	struct planner planner = { plan, request, all->object };

	for (const struct found_function *function = all; function < all + nr; function++) {
		struct code parts[MAX_PARTS];
		size_t nr_parts;

		if (is_cold_part(&function->symbol))
			continue;
		planner.object = function->object;
		nr_parts = find_parts(&planner, function, all, nr, parts);
		check_entry(&planner, &function->symbol, parts, nr_parts);
		add_probe(&planner, request->is_frame ? PROBE_FRAME : PROBE_CALL, function->object,
			  parts->offset);
		if (request->is_frame)
			continue;

		planner.nr_jumps = 0;
		find_exits(function->object, parts, nr_parts, add_exit, &planner);
		for (size_t i = 0; i < objects->nr && planner.nr_jumps; i++)
			if (object_is_arm64(objects->at[i]))
				find_callers(objects->at[i], function->object, &function->symbol,
					     add_caller, &planner);
	}
	if (!request->is_frame && !planner.nr_exits)
		refuse(&planner, "it never returns; try --frame on a function that it calls");
}
