// SPDX-License-Identifier: GPL-2.0

#include "base/alloc.h"
#include "model/target/members.h"

void pid_set_put(struct pid_set *set, int pid, bool present)
{
	if (pid <= 0 || pid >= MAX_PIDS || pid_set_has(set, pid) == present)
		return;
	if (!set->bits)
		set->bits = zalloc(MAX_PIDS / 8);
	set->bits[pid / 32] ^= BIT(pid % 32);
}

int pid_set_next(const struct pid_set *set, int pid)
{
	while (set->bits && ++pid < MAX_PIDS) {
		if (!set->bits[pid / 32])
			pid |= 31;
		else if (pid_set_has(set, pid))
			return pid;
	}
	return 0;
}

/* Every fork is seen, so a pid that is used again leaves too. */
void members_fork(struct members *members, int parent, int child)
{
	pid_set_put(&members->processes, child, false);
	pid_set_put(&members->threads, child, members_have(members, parent, parent));
}
