/* The loops of a move, as backend/gpu/device/loops.h has them. */
#ifndef SLY_BACKEND_GPU_LOOPS_H
#define SLY_BACKEND_GPU_LOOPS_H

#include "backend/gpu/builtin.h"
#include "backend/gpu/device_code.h"
#include "base/util.h"
#include "layout/move.h"

typedef struct sly_gpu_loops {
    int64_t count, per_run, run, to, from;
    int64_t rank, size[SLEY_MAX_RANK], to_stride[SLEY_MAX_RANK], from_stride[SLEY_MAX_RANK];
    uint32_t inverse[SLEY_MAX_RANK], per_run_inverse, unused[3];
} sly_gpu_loops;

/* Offsets and strides go in multiples of `unit` bytes. Returns whether any of them needs 64 bits. */
static inline bool sly_set_gpu_loops(sly_gpu_loops *loops, const sly_move *move, sley_index unit, sley_index per_run)
{
    sley_index to_reach = (move->to.offset + move->run) / unit, from_reach = 0;
    *loops = (sly_gpu_loops){sly_element_count(&move->loops) * per_run,
                             per_run,
                             move->run,
                             move->to.offset / unit,
                             move->from.offset / unit,
                             .rank = move->loops.rank,
                             .per_run_inverse = sly_inverse_of(per_run)};
    for (int axis = 0; axis < move->loops.rank; axis++) {
        const int loop = move->loops.rank - 1 - axis;
        loops->size[axis] = move->loops.size[loop];
        loops->inverse[axis] = sly_inverse_of(loops->size[axis]);
        loops->to_stride[axis] = move->to.stride[loop] / unit;
        loops->from_stride[axis] = move->from.stride[loop] / unit;
        to_reach += loops->size[axis] * loops->to_stride[axis];
        from_reach += loops->size[axis] * llabs(loops->from_stride[axis]);
    }
    return sly_max(loops->count, sly_max(to_reach, from_reach)) > INT32_MAX - 128; /* a line may pass its run */
}

#endif
