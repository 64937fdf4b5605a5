// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <drm/drm.h>
#include <drm/lima_drm.h>
#include <drm/panfrost_drm.h>

#include "gpu.h"

#define MODEL_NODES "/sys/bus/platform/devices/*/of_node/mali-model-memory"

#define call(gpu, request, args) call_named(gpu, request, #request, args)

static void call_named(const struct gpu *gpu, unsigned long request, const char *name, void *args)
{
	while (ioctl(gpu->fd, request, args)) {
		if (errno != EINTR)
			err(1, "%s", name);
	}
}

/* Scans the first path that matches @pattern for one word. */
static bool find_name(const char *pattern, const char *format, char *name)
{
	bool found;
	glob_t paths;

	if (glob(pattern, 0, NULL, &paths))
		return false;

	found = sscanf(paths.gl_pathv[0], format, name) == 1;
	globfree(&paths);
	return found;
}

static uint64_t lima_param(const struct gpu *gpu, uint32_t param)
{
	struct drm_lima_get_param args = { .param = param };

	call(gpu, DRM_IOCTL_LIMA_GET_PARAM, &args);
	return args.value;
}

static void lima_open(struct gpu *gpu)
{
	struct drm_lima_ctx_create context = {};

	gpu->mali450 = lima_param(gpu, DRM_LIMA_PARAM_GPU_ID) == DRM_LIMA_PARAM_GPU_ID_MALI450;
	gpu->nr_pp = lima_param(gpu, DRM_LIMA_PARAM_NUM_PP);
	call(gpu, DRM_IOCTL_LIMA_CTX_CREATE, &context);
	gpu->context = context.id;
	/* lima takes no task without a buffer. */
	gpu->page = gpu_allocate(gpu, getpagesize(), false);
}

bool gpu_open(struct gpu *gpu)
{
	char path[128], node[32], driver[16] = "";
	struct drm_version version = { .name = driver, .name_len = sizeof(driver) - 1 };

	*gpu = (struct gpu){ .fd = -1 };
	if (!find_name(MODEL_NODES, "/sys/bus/platform/devices/%31[^/]", gpu->name))
		return false;

	snprintf(path, sizeof(path), "/sys/bus/platform/devices/%s/drm/renderD*", gpu->name);
	if (!find_name(path, "/sys/bus/platform/devices/%*[^/]/drm/%31s", node))
		return false;

	snprintf(path, sizeof(path), "/dev/dri/%s", node);
	gpu->fd = open(path, O_RDWR | O_CLOEXEC);
	if (gpu->fd < 0)
		return false;

	call(gpu, DRM_IOCTL_VERSION, &version);
	gpu->lima = !strcmp(driver, "lima");
	if (gpu->lima)
		lima_open(gpu);
	return true;
}

void gpu_close(struct gpu *gpu)
{
	close(gpu->fd);
	gpu->fd = -1;
}

static struct gpu_buffer lima_allocate(const struct gpu *gpu, uint32_t bytes, bool heap)
{
	struct drm_lima_gem_create create = {
		.size = bytes,
		.flags = heap ? LIMA_BO_FLAG_HEAP : 0,
	};
	struct drm_lima_gem_info info = {};

	call(gpu, DRM_IOCTL_LIMA_GEM_CREATE, &create);
	info.handle = create.handle;
	call(gpu, DRM_IOCTL_LIMA_GEM_INFO, &info);
	return (struct gpu_buffer){ create.handle, info.va };
}

static struct gpu_buffer panfrost_allocate(const struct gpu *gpu, uint32_t bytes, bool heap)
{
	struct drm_panfrost_create_bo create = {
		.size = bytes,
		.flags = PANFROST_BO_NOEXEC | (heap ? PANFROST_BO_HEAP : 0),
	};

	call(gpu, DRM_IOCTL_PANFROST_CREATE_BO, &create);
	return (struct gpu_buffer){ create.handle, create.offset };
}

struct gpu_buffer gpu_allocate(const struct gpu *gpu, uint32_t bytes, bool heap)
{
	return gpu->lima ? lima_allocate(gpu, bytes, heap) : panfrost_allocate(gpu, bytes, heap);
}

void gpu_free(const struct gpu *gpu, struct gpu_buffer buffer)
{
	struct drm_gem_close args = { .handle = buffer.handle };

	call(gpu, DRM_IOCTL_GEM_CLOSE, &args);
}

void gpu_give_up(const struct gpu *gpu, struct gpu_buffer buffer)
{
	struct drm_panfrost_madvise args = {
		.handle = buffer.handle,
		.madv = PANFROST_MADV_DONTNEED,
	};

	call(gpu, DRM_IOCTL_PANFROST_MADVISE, &args);
}

static void lima_submit(const struct gpu *gpu, enum gpu_queue queue, uint32_t job,
			const struct gpu_buffer *heap, uint32_t syncobj)
{
	uint32_t heap_start = heap ? heap->address : 0;
	struct drm_lima_gp_frame gp = { { job, job + 1, 0, 0, heap_start, heap_start } };
	struct drm_lima_m400_pp_frame pp400 = { .frame[1] = job, .num_pp = gpu->nr_pp };
	struct drm_lima_m450_pp_frame pp450 = { .frame[1] = job, .num_pp = gpu->nr_pp };
	struct drm_lima_gem_submit_bo buffer = {
		.handle = heap ? heap->handle : gpu->page.handle,
		.flags = LIMA_SUBMIT_BO_READ,
	};
	struct drm_lima_gem_submit args = {
		.ctx = gpu->context,
		.pipe = LIMA_PIPE_GP,
		.nr_bos = 1,
		.bos = (uintptr_t)&buffer,
		.frame = (uintptr_t)&gp,
		.frame_size = sizeof(gp),
		.out_sync = syncobj,
	};

	if (queue == GPU_FRAGMENT) {
		args.pipe = LIMA_PIPE_PP;
		args.frame = gpu->mali450 ? (uintptr_t)&pp450 : (uintptr_t)&pp400;
		args.frame_size = gpu->mali450 ? sizeof(pp450) : sizeof(pp400);
	}
	call(gpu, DRM_IOCTL_LIMA_GEM_SUBMIT, &args);
}

static void panfrost_submit(const struct gpu *gpu, enum gpu_queue queue, uint32_t job,
			    const struct gpu_buffer *heap, uint32_t syncobj)
{
	struct drm_panfrost_submit args = {
		.jc = job,
		.requirements = queue == GPU_FRAGMENT ? PANFROST_JD_REQ_FS : 0,
		.out_sync = syncobj,
	};

	if (heap) {
		args.jc |= (uint64_t)heap->address << 32;
		args.bo_handles = (uintptr_t)&heap->handle;
		args.bo_handle_count = 1;
	}
	call(gpu, DRM_IOCTL_PANFROST_SUBMIT, &args);
}

uint32_t gpu_submit(const struct gpu *gpu, enum gpu_queue queue, uint32_t job,
		    const struct gpu_buffer *heap)
{
	struct drm_syncobj_create syncobj = {};

	call(gpu, DRM_IOCTL_SYNCOBJ_CREATE, &syncobj);
	if (gpu->lima)
		lima_submit(gpu, queue, job, heap, syncobj.handle);
	else
		panfrost_submit(gpu, queue, job, heap, syncobj.handle);
	return syncobj.handle;
}

void gpu_wait(const struct gpu *gpu, uint32_t syncobj)
{
	struct drm_syncobj_destroy destroy = { .handle = syncobj };
	struct drm_syncobj_wait wait = {
		.handles = (uintptr_t)&syncobj,
		.count_handles = 1,
		.timeout_nsec = INT64_MAX,
	};

	call(gpu, DRM_IOCTL_SYNCOBJ_WAIT, &wait);
	call(gpu, DRM_IOCTL_SYNCOBJ_DESTROY, &destroy);
}
