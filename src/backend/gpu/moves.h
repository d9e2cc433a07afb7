/* Turns a copy or a fill into launches of the kernels in moves.cuh and blocks.cuh, in compile/device. */
#ifndef SLY_BACKEND_GPU_MOVES_H
#define SLY_BACKEND_GPU_MOVES_H

#include "backend/gpu/compiled.h"

#include <pthread.h>

enum { SLY_MOVE_THREADS = 256, SLY_PATTERN_SIZE = 256 };

/* One launch. The kernel's parameters are `loops`, the two allocations, `pattern` and `pattern_words`. */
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

/* A device's move kernels, each built on first use. */
typedef struct sly_mover {
    const sly_loader *loader;
    pthread_mutex_t lock;
    struct sly_move_kernel *kernels;
} sly_mover;

sley_status sly_prepare_copy(sly_mover *mover, sly_move_launch *launch, const sly_move *move);

/* The two sides' sly_blocking and the constant travel in the place of the pattern. */
sley_status sly_prepare_block_move(sly_mover *mover, sly_move_launch *launch, const sly_block_move *move,
                                   bool has_source);

/* A pattern too large for a kernel's parameters is written in parts, with a launch for each. */
sley_index sly_fill_parts(sly_pattern pattern);
sley_status sly_prepare_fill(sly_mover *mover, sly_move_launch *launch, const sly_move *move, sly_pattern pattern,
                             sley_index part);

#endif
