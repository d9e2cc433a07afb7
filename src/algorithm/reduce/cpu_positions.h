/* The CPU's loops for SLEY_ARGMIN and SLEY_ARGMAX. The first extreme wins, or the first NaN. */
#ifndef SLY_ALGORITHM_REDUCE_CPU_POSITIONS_H
#define SLY_ALGORITHM_REDUCE_CPU_POSITIONS_H

#include "algorithm/reduce/reduce.h"

typedef struct sly_position_loops {
    /* As an operator's `runs`, with positions in each run for results. */
    void (*runs)(void *to, const void *from, const sley_index *starts, sley_index count);

    /* The position of the best of the numbers if that beats *best, which it then updates; else -1. */
    sley_index (*improve)(void *best, const void *numbers, sley_index count);

    /* Where numbers[k] beats best[k], it takes its place, and positions[k] becomes `position`. */
    void (*lanes)(void *best, int32_t *positions, const void *numbers, int32_t position, sley_index count);
} sly_position_loops;

const sly_position_loops *sly_position_loops_for(sley_op op, sley_scalar scalar);

#endif
