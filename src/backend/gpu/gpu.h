/* What the GPU back ends share: everything up to the call that queues one grid. */
#ifndef SLY_BACKEND_GPU_GPU_H
#define SLY_BACKEND_GPU_GPU_H

#include "backend/gpu/grid.h"

#include <pthread.h>
#include <stdatomic.h>

enum { SLY_PATTERN_SIZE = 256 };

/* A launch of one of the kernels in moves.h and blocks.h, in compile/device, with gpu->limits.threads in each block.
 * Its parameters are `loops`, the two allocations, `pattern` and `pattern_words`. */
typedef struct sly_move_launch {
    void *function;
    unsigned blocks;
    struct {
        int64_t count, per_run, run, to, from;
        int64_t rank, size[SLEY_MAX_RANK], to_stride[SLEY_MAX_RANK], from_stride[SLEY_MAX_RANK];
    } loops;
    unsigned char pattern[SLY_PATTERN_SIZE];
    unsigned pattern_words;
} sly_move_launch;

/* One grid of a kernel's launch. */
typedef struct sly_grid_launch {
    const sly_launch *launch;
    void *function;
    void *extras[2]; /* the allocations that follow the kernel's own parameters */
    int extra_count;
    sly_grid grid;
    unsigned blocks[3];
    sly_words words;
} sly_grid_launch;

typedef struct sly_gpu sly_gpu;

/* A back end's state starts with this. Without a back end, work is only compiled. */
struct sly_gpu {
    const sly_backend *backend;
    const sly_compiler *compiler;
    sly_grid_limits limits;
    sley_status (*run_move)(sly_gpu *gpu, const sly_move_launch *launch, void *to, const void *from);
    sley_status (*run_grid)(sly_gpu *gpu, const sly_grid_launch *launch);
    /* The most threads in a block of this function, if that can be fewer than the device's. May be NULL. */
    unsigned (*threads_for)(const sly_gpu *gpu, void *function);

    atomic_bool went_backwards; /* the last launch */
    pthread_mutex_t move_lock;
    struct sly_move_kernel *move_kernels; /* each built on first use */

    pthread_mutex_t support_lock; /* for the next two */
    struct sly_compiled *kernels;
    void *fault;                /* where assertions fail */
    atomic_bool may_have_fault; /* a kernel that asserts has been queued since that was read */

    pthread_mutex_t partials_lock;
    void *partials;
    sley_index partials_size;
};

#define SLY_GPU_LOCKS                                                                  \
    .move_lock = PTHREAD_MUTEX_INITIALIZER, .support_lock = PTHREAD_MUTEX_INITIALIZER, \
    .partials_lock = PTHREAD_MUTEX_INITIALIZER

/* The back end's functions of the same names, for any layout. */
sley_status sly_gpu_launch(sly_gpu *gpu, const sly_launch *launch);
sley_status sly_gpu_copy(sly_gpu *gpu, void *to, const void *from, const sly_move *move);
sley_status sly_gpu_fill(sly_gpu *gpu, void *to, const sly_move *move, sly_pattern pattern);
sley_status sly_gpu_move_blocks(sly_gpu *gpu, void *to, const void *from, const sly_block_move *move);

/* Whether any variant of the kernel has been built for this device. */
bool sly_gpu_has_built(const sly_gpu *gpu, const sly_launch *launch);

#endif
