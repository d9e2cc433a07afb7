/* Sley's own kernels. Each is built in the forms that get used, on first use. */
#ifndef SLY_BACKEND_GPU_BUILTIN_H
#define SLY_BACKEND_GPU_BUILTIN_H

#include "backend/gpu/gpu.h"

/* Writes the source of one form. Its last file has the entry, which is named after it: sley_copy_kernel in copy.h. */
typedef sley_status sly_source_writer(sly_text *source, const sly_gpu *gpu, const void *form);

/* Sets the launch's function. Forms are compared as bytes, so they have no padding. Once it is built, this takes no
 * lock. If the driver allows the function fewer threads than the launch has, they are lowered, and the caller must then
 * ask for a form with that many. */
sley_status sly_find_builtin(sly_gpu *gpu, sly_source_writer *write, const void *form, size_t size,
                             sly_builtin_launch *launch);

/* Fails unless they fit one grid. */
sley_status sly_set_blocks(sly_builtin_launch *launch, const sly_gpu *gpu, sley_index blocks);

/* Sets the launch's blocks, and queues it. */
sley_status sly_run_builtin(sly_gpu_queue *queue, sly_builtin_launch *launch, sley_index blocks, const void *params);

#endif
