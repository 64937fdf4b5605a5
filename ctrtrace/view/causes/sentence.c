// SPDX-License-Identifier: GPL-2.0

#include <stdarg.h>
#include <stdio.h>

#include "view/causes/sentence.h"
#include "view/causes/words.h"
#include "view/code/words.h"

#define MAX_NAME	120
/* A frame's causes are split, and so may be many. */
#define MAX_SPLIT_CAUSES	3

void say(struct sentence *sentence, const char *format, ...)
{
	size_t room = sizeof(sentence->s) - sentence->len, len;
	va_list args;

	va_start(args, format);
	len = vsnprintf(sentence->s + sentence->len, room, format, args);
	va_end(args);
	sentence->len += len < room ? len : room - 1;
}

void say_name(struct sentence *sentence, const char *before, struct text name)
{
	say(sentence, "%s%.*s%s", before, name.len < MAX_NAME ? (int)name.len : MAX_NAME, name.s,
	    name.len > MAX_NAME ? "..." : "");
}

static void say_actor(struct sentence *sentence, const char *before, const struct actor *actor)
{
	say(sentence, "%s", before);
	say_name(sentence, actor_title(actor), actor_name(actor));
}

static void say_place(struct sentence *sentence, const struct text *place)
{
	if (!place)
		return;
	say_name(sentence, ", in \"", *place);
	say(sentence, "\"");
}

/* Another thread's regions are news to the reader, so the outer ones matter too. */
static void say_path(struct sentence *sentence, const char *before, const struct place *place)
{
	if (!place)
		return;
	say_path(sentence, before, place->outer);
	say(sentence, "%s", place->outer ? " > " : before);
	say_name(sentence, "\"", place_name(place));
	say(sentence, "\"");
}

/* Returns whether it has named any. A kernel thread has only the kernel's functions. */
static bool say_code(struct sentence *sentence, const char *before, const struct named_code *code)
{
	struct code_text text = code_in_words(code);

	if (*text.s)
		say(sentence, "%s%s%s", before, text.s, code->is_partial ? " and elsewhere" : "");
	return *text.s;
}

static void say_running_code(struct sentence *sentence, const char *before,
			     const struct named_code *code)
{
	bool has_own = say_code(sentence, before, code);

	if (code->kernel)
		say_name(sentence, has_own ? ", at " : before, *code->kernel->function->name);
}

/* The region that grew most need not have most of the growth. */
static void say_if_spread(struct sentence *sentence, const struct text *place,
			  const struct chain_growth *chain)
{
	if (place && !sentence->general && chain->links[0].ns < chain->ns / 2)
		say(sentence, " and elsewhere");
}

static void say_more(struct sentence *sentence, struct pair pair, const char *what)
{
	double ratio = pair.usual >= 1 ? pair.now / pair.usual : 0;

	if (sentence->general)
		say(sentence, "more %s", what);
	else if (!ratio)
		say(sentence, "%.0f %s, and usually none", pair.now, what);
	else if (ratio < 1.95)
		say(sentence, "%.0f%% more %s", 100 * (ratio - 1), what);
	else
		say(sentence, "%.*f times the %s", ratio < 9.95, ratio, what);
}

const char *reason_call(const struct reason *reason)
{
	if ((reason->kind != REASON_BLOCKED && reason->kind != REASON_GPU) ||
	    reason->number == CALL_NONE || reason->number == CALL_UNKNOWN)
		return NULL;
	return call_name(reason->number);
}

/* Where a call sleeps as it was asked to, the kernel's function says no more than the call. */
static const struct text *kernel_function(const struct reason *reason,
					  const struct named_code *code)
{
	if (code->kernel && (!reason_call(reason) || (code->kernel->function->roles & ROLE_STALL) ||
			     (reason->flags & (WAIT_IO | WAIT_UNINTERRUPTIBLE))))
		return code->kernel->function->name;
	return reason->function;
}

static void say_blocked(struct sentence *sentence, const struct reason *reason,
			const struct named_code *code)
{
	const struct text *function = kernel_function(reason, code);
	const char *call = reason_call(reason);
	const struct actor *waker = reason->actor;

	if (stack_waits_in(code->stack, ROLE_LOCK) && waker && waker->kind == ACTOR_THREAD) {
		say(sentence, "waited for a lock");
		say_code(sentence, " in ", code);
		say_actor(sentence, ", held by ", waker);
		return;
	}

	/* Nobody cares which timer ends a sleep that was asked for. */
	if (call && strstr(call, "nanosleep") && !(waker && waker->kind == ACTOR_THREAD)) {
		say(sentence, "asleep in %s", call);
		say_code(sentence, ", called from ", code);
		return;
	}

	say(sentence, reason->flags & WAIT_STOPPED ? "stopped" :
		      reason->flags & WAIT_IO ? "blocked on I/O" :
		      reason->flags & WAIT_UNINTERRUPTIBLE ? "blocked uninterruptibly" : "blocked");
	if (call)
		say(sentence, " in %s", call);
	if (function)
		say_name(sentence, call ? " at " : " in ", *function);
	say_code(sentence, ", called from ", code);
	if (waker)
		say_actor(sentence, reason_culprit(reason) ? ", woken by " :
							     ", woken by an interrupt or by ",
			  waker);
}

static void say_runnable(struct sentence *sentence, const struct reason *reason)
{
	const struct actor *holder = reason->actor;
	bool preempted = reason->flags & WAIT_PREEMPTED;
	char cpu[16] = "a CPU";

	if (!sentence->general && !reason_is_vague(reason) && reason->number < MAX_CPUS)
		snprintf(cpu, sizeof(cpu), "CPU %u", reason->number);
	if (!holder) {
		say(sentence, preempted ? "preempted on %s" : "waited for %s", cpu);
	} else if (holder->kind == ACTOR_THREAD && !holder->pid) {
		say(sentence, "waited for %s to leave idle", cpu);
	} else {
		say_actor(sentence, preempted ? "preempted by " : "queued behind ", holder);
		if (!sentence->general)
			say(sentence, " on %s", cpu);
	}
}

static void say_gpu(struct sentence *sentence, const struct reason *reason,
		    const struct named_code *code)
{
	say(sentence, "waited for the GPU");
	say_code(sentence, " in ", code);
	if (reason->flags & GPU_OWN)
		say(sentence, ", for its own jobs");
	else if (reason->flags & GPU_QUEUED)
		say_actor(sentence, ", queued behind jobs of ", reason->actor);
	else if (reason->actor)
		say_actor(sentence, ", held back by a dependency on jobs of ", reason->actor);
	else if (reason->flags & GPU_DEPENDENCY)
		say(sentence, ", held back by a fence that is no GPU job's");
}

static void say_link(struct sentence *sentence, const struct reason *reason,
		     const struct named_code *code)
{
	switch (reason->kind) {
	case REASON_IRQ:
		say(sentence, "interrupted");
		if (reason->actor && reason->actor->kind == ACTOR_SOFTIRQ)
			say_actor(sentence, " by ", reason->actor);
		else if (reason->actor)
			say_name(sentence, " by ", actor_name(reason->actor));
		break;
	case REASON_RUNNABLE:
		say_runnable(sentence, reason);
		say_running_code(sentence, ", running ", code);
		break;
	case REASON_THROTTLED:
		say(sentence, "throttled by cpu.max");
		if (reason->actor)
			say_actor(sentence, " of the cgroup ", reason->actor);
		break;
	case REASON_BLOCKED:
		say_blocked(sentence, reason, code);
		break;
	case REASON_GPU:
		say_gpu(sentence, reason, code);
		break;
	case REASON_RUNNING:
		say(sentence, "running");
		say_path(sentence, " ", reason->place);
		say_running_code(sentence, reason->place ? ", in " : " ", code);
		break;
	default:
		say(sentence, "records of it are missing");
	}
}

/* The first link, and the root. Of those in between, it tells only where the first waker was. */
static void say_ends_of_chain(struct sentence *sentence, const struct cause *cause)
{
	const struct chain_growth *chain = &cause->chain;
	const struct reason *root = chain->links[chain->nr - 1].reason;

	say_link(sentence, chain->links[0].reason, &cause->codes[0]);
	if (chain->nr == 1)
		return;
	if (chain->nr > 2) {
		say_path(sentence, " in ", chain->links[1].reason->place);
		say_actor(sentence, ", which waited for ", root->parent->actor);
	}
	say(sentence, " (");
	say_link(sentence, root, &cause->codes[chain->nr - 1]);
	if (root->kind == REASON_BLOCKED)
		say_path(sentence, ", in ", root->place);
	say(sentence, ")");
}

static void say_chain(struct sentence *sentence, const struct cause *cause)
{
	const struct chain_growth *chain = &cause->chain;
	const struct link_growth *second = &chain->second;

	if (chain->nr)
		say_ends_of_chain(sentence, cause);
	if (sentence->general)
		return;
	if (second->reason && second->reason->actor && second->reason->actor->name &&
	    second->ns >= chain->links[0].ns * LEAST_MENTIONED) {
		say(sentence, ", and ");
		say_link(sentence, second->reason, &(struct named_code){});
	} else if (chain->nr && chain->links[0].ns < chain->ns / 2) {
		say(sentence, ", among others");
	}
}

static void say_kernel(struct sentence *sentence, const struct running_growth *running)
{
	if (running->faults > 0 && sentence->general)
		say(sentence, "more page faults");
	else if (running->faults > 0)
		say(sentence, "%.0f more page faults", running->faults);
	else
		say(sentence, "longer in the kernel");
	if (running->call)
		say(sentence, ", for %s", running->call);
}

static void say_stalls(struct sentence *sentence, const struct running_growth *running)
{
	say(sentence, "IPC fell");
	if (!sentence->general)
		say(sentence, " from %.2f to %.2f",
		    running->instructions.usual / running->cycles.usual,
		    running->instructions.now / running->cycles.now);
	if (running->counter) {
		say(sentence, ", with ");
		say_more(sentence, running->rate, running->counter);
	}
}

static void say_slow_core(struct sentence *sentence, const struct running_growth *running)
{
	if (running->cluster) {
		say(sentence, "ran on the cluster %s, not %s", running->cluster,
		    running->usual_cluster);
		return;
	}
	if (sentence->general)
		say(sentence, "ran at a lower clock");
	else
		say(sentence, "ran at %s, not %.0f", running->frequency, running->mhz.usual);
	if (running->cpu >= 0 && !sentence->general)
		say(sentence, ", on CPU %d", running->cpu);
	if (running->may_be_stolen)
		say(sentence, ", unless a hypervisor or firmware took the CPU");
}

static void say_unsplit(struct sentence *sentence, const struct running_growth *running,
			const struct cause *cause)
{
	const struct actor *thread = cause->chain.nr ? cause->chain.links[0].reason->actor : NULL;

	if (cause->late)
		say(sentence, "busy with other work");
	else if (!running->time.usual)
		say(sentence, "running");
	else
		say_more(sentence, running->time, "CPU time");
	if (thread)
		say_actor(sentence, ", on the thread ", thread);
	if (running->cluster && !cause->late)
		say(sentence, " on the cluster %s, not %s", running->cluster,
		    running->usual_cluster);
}

static void say_unknown(struct sentence *sentence, const struct causes *causes,
			const struct text *place, const struct threads *threads)
{
	if (causes->async && (threads->trace->details & DETAIL_SWITCH)) {
		say(sentence, "unknown, since no wake-ups lead from its beginning to its end");
	} else if (threads->trace->details & DETAIL_SWITCH) {
		if (threads->gaps.nr || threads->nr_breaks || threads->trace->nr_anomalies)
			say(sentence, "unknown, since records were lost");
		else
			say(sentence, "unknown, since it could not be followed that far back");
	} else if (threads_know_running(threads)) {
		say(sentence, "off the CPU");
		say_place(sentence, place);
	} else if (place) {
		say_name(sentence, "the time went to \"", *place);
		say(sentence, "\"");
	} else {
		say(sentence, "the time went to no inner region");
	}
}

static void say_own_code(struct sentence *sentence, const struct causes *causes,
			 const struct cause *cause)
{
	struct named_code code = cause->codes[0];
	bool is_plain_work = sentence->general && cause->kind == CAUSE_WORK;

	/* It is no news that page faults clear pages. */
	if (code.kernel && !(code.kernel->function->roles & ROLE_STALL) &&
	    causes->running.faults > 0)
		code.kernel = NULL;
	say_running_code(sentence, is_plain_work ? " in " : ", in ", &code);
}

void say_cause(struct sentence *sentence, const struct causes *causes, const struct cause *cause,
	       const struct threads *threads)
{
	const struct text *place = cause_place(causes, cause);

	if (causes->say) {
		causes->say(sentence, causes, cause, threads);
		return;
	}
	if (cause->late)
		say(sentence, "began late: ");
	switch (cause->kind) {
	case CAUSE_WORK:
		say_more(sentence, causes->running.instructions,
			 sentence->general ? "work" : "instructions");
		break;
	case CAUSE_KERNEL:
		say_kernel(sentence, &causes->running);
		break;
	case CAUSE_STALLS:
		say_stalls(sentence, &causes->running);
		break;
	case CAUSE_SLOW_CORE:
		say_slow_core(sentence, &causes->running);
		return;
	case CAUSE_RUNNING:
		say_unsplit(sentence, &causes->running, cause);
		break;
	case CAUSE_UNKNOWN:
		if (!cause->late && causes->running.ns[PART_STOLEN] > cause->chain.ns &&
		    causes->running.ns[PART_STOLEN] > 0) {
			say(sentence, "the CPU stood still, as if a hypervisor or firmware had it");
			return;
		}
		say_unknown(sentence, causes, place, threads);
		if (!(threads->trace->details & DETAIL_SWITCH))
			say_if_spread(sentence, place, &cause->chain);
		return;
	case CAUSE_IRQ:
	case CAUSE_PREEMPTED:
	case CAUSE_THROTTLED:
		/* Where these strike is chance. */
		say_chain(sentence, cause);
		return;
	default:
		say_chain(sentence, cause);
	}
	if (cause->kind <= CAUSE_RUNNING)
		say_own_code(sentence, causes, cause);
	say_place(sentence, place);
	if (cause->kind <= CAUSE_RUNNING)
		say_if_spread(sentence, place, &cause->chain);
}

void say_causes(struct sentence *sentence, const struct causes *causes,
		const struct threads *threads)
{
	int nr = 0;

	for (int i = 0; i < causes->nr; i++)
		nr += causes->at[i].is_main;
	for (int i = 0; i < causes->nr; i++) {
		if (!causes->at[i].is_main)
			continue;
		if (causes->say && i == MAX_SPLIT_CAUSES) {
			say(sentence, "; and %d lesser", nr - i);
			break;
		}
		if (nr > 1)
			say(sentence, "%s%.*f ms: ", i ? "; " : "", ms_decimals(causes->at[0].ns),
			    to_ms(causes->at[i].ns));
		say_cause(sentence, causes, &causes->at[i], threads);
	}
}
