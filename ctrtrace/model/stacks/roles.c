// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>

#include "model/activity.h"
#include "model/stacks/roles.h"

static const char * const runtime_files[] = {
	"libc.so*", "libc-2.*", "libpthread[.-]*", "libm.so*", "librt[.-]*", "ld-*", "linker*",
	"libstdc++*", "libc++*", "libgcc_s.*", "[[]*]", NULL
};

/* For static programs, and for what is inlined from headers. */
static const char * const runtime_functions[] = {
	"__*", "_IO_*", "_int_*", "_dl_*", "_start", "start_thread", "thread_start", "pthread_*",
	"sem_*", "futex_*", "syscall", "sleep", "usleep", "nanosleep", "malloc", "calloc",
	"realloc", "free", "sysmalloc", "memcpy", "memmove", "memset", "fflush", "fwrite", "fread",
	"fgets", "fclose", "new_do_write", "operator new*", "operator delete*", "std::*", "core::*",
	"alloc::*", "runtime.*", "syscall.*", "sync.*", "internal/*", "runtime/internal/*", NULL
};

static const char * const lock_functions[] = {
	"*lll_lock_wait*", "*pthread_mutex_*lock*", "*pthread_rwlock_*lock*", "*MutexLock*",
	"*::lock_contended", "absl::*Mutex::Lock*", NULL
};

static const char * const kernel_scheduler[] = {
	"schedule", "__schedule", "schedule_*timeout*", "io_schedule*", "preempt_schedule*", NULL
};

static const char * const kernel_plumbing[] = {
	"arch_local_irq_*", "finish_task_switch*", "*wait_for_co*", "*wait_on_bit*",
	"bit_wait*", "*wait_bit*", "wait_on_page_bit*", "*mutex_lock*", "rwsem_*", "down_*",
	"_raw_*", "el[01]*", "do_el[01]*", "invoke_syscall*", "ret_*", "kthread", "worker_thread",
	"process_one_work", "process_scheduled_works", "smpboot_thread_fn", "do_notify_resume",
	"*exit_to_user_mode*", "do_mem_abort", NULL
};

static const char * const kernel_stalls[] = {
	"*mem_cgroup_handle_over_high*", "try_to_free_*pages", "try_to_compact_pages",
	"balance_dirty_pages*", "do_swap_page", "filemap_fault", "*wait*_writeback*",
	"jbd2_log_wait_commit", "wait_transaction_locked", "blkdev_issue_flush", "synchronize_rcu*",
	NULL
};

static bool is_among(const struct text *name, const char * const *patterns)
{
	while (name && *patterns && fnmatch(*patterns, name->s, 0))
		patterns++;
	return name && *patterns;
}

static u32 kernel_roles(const struct text *name)
{
	if (is_among(name, kernel_stalls))
		return ROLE_STALL;
	if (is_among(name, kernel_scheduler))
		return ROLE_SCHEDULER | ROLE_PLUMBING;
	return !name || is_among(name, kernel_plumbing) ? ROLE_PLUMBING : 0;
}

u32 roles_of(const struct stack_frame *frame)
{
	const struct text *name = frame->name;

	if (text_is(*frame->file->path, KERNEL_FILE))
		return ROLE_KERNEL | kernel_roles(name);
	if (is_among(name, lock_functions))
		return ROLE_PLUMBING | ROLE_LOCK;
	if (name && text_begins(*name, "runtime.futex"))
		return ROLE_PLUMBING | ROLE_GO_PARK;
	if (name && text_is(*name, "runtime.sysmon"))
		return ROLE_PLUMBING | ROLE_GO_MONITOR;
	if (is_among(frame->file->name, runtime_files) || is_among(name, runtime_functions) ||
	    (name && call_exists(name->s)))
		return ROLE_PLUMBING;
	return 0;
}
