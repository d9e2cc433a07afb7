/* An algorithm's run on a GPU. It is gone through twice: first dry, which compiles its kernels and adds up its scratch
 * memory, and then for real. */
#ifndef SLY_BACKEND_GPU_WORK_H
#define SLY_BACKEND_GPU_WORK_H

#include "backend/gpu/builtin.h"

typedef struct sly_gpu_work {
    sly_gpu *gpu;
    sly_gpu_queue *queue; /* NULL while it is dry */
    const sly_computation *job;
    sley_index scratch_used;
    unsigned threads; /* the most in a block; a kernel that allows fewer lowers it, and the dry run starts again */
} sly_gpu_work;

/* The back end's measure and compute. */
sley_status sly_gpu_measure(sly_gpu *gpu, const sly_computation *job, sley_index *scratch_bytes);
sley_status sly_gpu_compute(sly_gpu_queue *queue, const sly_computation *job);

/* Returns the offset of that many bytes in the job's scratch memory. */
sley_index sly_claim_scratch(sly_gpu_work *work, sley_index bytes);

/* The same, with the bytes zeroed. */
sley_status sly_claim_zeros(sly_gpu_work *work, sley_index bytes, sley_index *offset);

/* The queue's tile status array, of SLY_TILE_STATUS_BYTES. Each kernel finds it zeroed and leaves it so, which spares a
 * fill. */
sley_status sly_lend_tile_status(sly_gpu_work *work, void **memory);

/* The device's sly_index_error, for a kernel that is about to be queued. */
sley_status sly_lend_index_error(sly_gpu_work *work, void **memory);

#endif
