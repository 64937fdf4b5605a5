# SPDX-License-Identifier: GPL-2.0
#
# Prints, unsorted, a made-up trace in which "game" waits for one GPU job in each frame, on a
# GPU that runs one job at a time. The file "truth" gets each job and each fault, as JSON.
# Variables: seed, truth, ring, is_old (the events before Linux 6.17), and lossy.

function put(us, cpu, task, text) {
	if (cpu == 1 && us >= lost_from && us < lost_until)
		return
	if (lossy && text ~ /^drm_/ && rand() < 0.02)
		return
	printf "%d %16s [%03d] d..2. %d.%06d: %s\n", us, task, cpu, us / 1e6, us % 1e6, text
}

function switch_to(us, cpu, prev, next_task,  from, to) {
	split(prev, from, "-")
	split(next_task, to, "-")
	put(us, cpu, prev, sprintf("sched_switch: prev_comm=%s prev_pid=%d prev_prio=120 prev_state=%s ==> next_comm=%s next_pid=%d next_prio=120",
		from[1], from[2], from[2] ? "S" : "R", to[1], to[2]))
}

# The slab gives the lowest free address, so nearly every job has that of the last.
function take_address(us, until,  n) {
	for (n = 1; in_use[n] > us; n++)
		;
	in_use[n] = until
	return sprintf("%016x", 4096 * n)
}

function job_text(task, seqno, address, nr_in_ring,  pid) {
	pid = substr(task, index(task, "-") + 1)
	if (is_old)
		return sprintf("entity=%016x, id=%d, fence=%s, ring=%s, job count:0, hw job count:%d",
			pid, seqno, address, ring, nr_in_ring)
	return sprintf("dev=made.up, fence=%d:%d, ring=%s, job count:0, hw job count:%d, client_id:1",
		pid, seqno, ring, nr_in_ring)
}

# Returns when it is done.
function job(us, cpu, task, length_us, never_ends,  pid, begin, end, address, seqno, ahead) {
	pid = substr(task, index(task, "-") + 1)
	ahead = busy_until > us + 20
	begin = ahead ? busy_until : us + 20
	end = busy_until = begin + length_us
	address = take_address(us, end + 100)
	seqno = ++seqnos[is_old && is_shared ? 0 : pid]

	put(us, cpu, task, (is_old ? "drm_sched_job: " : "drm_sched_job_queue: ") job_text(task, seqno, address, 0))
	put(us + 20, 1, "kworker-5", (is_old ? "drm_run_job: " : "drm_sched_job_run: ") \
		job_text(task, seqno, address, 1 + (ahead && is_shared)))
	if (never_ends)
		return end
	put(end, 1, "kworker-5", (is_old ? "drm_sched_process_job: fence=" address : \
		"drm_sched_job_done: fence=" pid ":" seqno) " signaled")
	printf "{\"pid\": %d, \"begin\": %d, \"end\": %d}\n", pid, is_shared ? begin : us + 20, end >truth
	return end
}

function frame(n,  start, draw, extra, end) {
	start = 1e6 + 50000 * n
	draw = rand()
	extra = 10000 + int(rand() * 20000)
	lost_from = lost_until = 0
	if (lossy && rand() < 0.1) {
		lost_from = start - 2000 + int(rand() * 8000)
		lost_until = lost_from + int(rand() * 20000)
		print lost_until - 0.5, "CPU:1 [LOST 9 EVENTS]"
	}
	put(start - 3000, 1, "kworker-5", "sched_waking: comm=game pid=10 prio=120 target_cpu=000")
	switch_to(start - 2990, 0, "swapper-0", "game-10")

	job(start - 2000, 2, "shell-30", 500, lossy && rand() < (is_shared ? 0.1 : 0.02))
	if (draw < 0.08) {
		job(start - 1000, 2, "rival-20", extra)
		printf "{\"pass\": %d, \"gpu\": \"queued\", \"by\": \"rival\"}\n", n >truth
	} else if (draw < 0.16) {
		printf "{\"pass\": %d, \"gpu\": \"own\", \"by\": \"game\"}\n", n >truth
	}
	put(start, 0, "game-10", "tracing_mark_write: B|10|frame")
	end = job(start + 100, 0, "game-10", 3000 + (draw >= 0.08 && draw < 0.16) * extra)
	switch_to(start + 110, 0, "game-10", "swapper-0")
	# The same thread ends a wait for something else, well after the job.
	if (draw >= 0.16 && draw < 0.2)
		end += extra
	put(end + 5, 1, "kworker-5", "sched_waking: comm=game pid=10 prio=120 target_cpu=000")
	switch_to(end + 15, 0, "swapper-0", "game-10")
	put(end + 50, 0, "game-10", "tracing_mark_write: E|10")
	switch_to(end + 60, 0, "game-10", "swapper-0")
}

BEGIN {
	srand(seed)
	is_shared = ring != "panthor-queue"
	switch_to(1e6, 1, "swapper-0", "kworker-5")
	for (n = 1; n <= 150; n++)
		frame(n)
}
