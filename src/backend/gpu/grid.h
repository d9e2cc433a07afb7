/* Chooses the variant, the grid and the parameters for a launch on a GPU. */
#ifndef SLY_BACKEND_GPU_GRID_H
#define SLY_BACKEND_GPU_GRID_H

#include "compile/variant.h"
#include "runtime/backend.h"

/* The last axis runs along x, and all the others, flattened, along y. */
typedef struct sly_grid {
    sly_variant variant;
    sley_index first, skip, columns, rows; /* as in variant.h */
    bool backwards;
    unsigned threads_x, threads_y;
    sley_index blocks_x, blocks_y; /* perhaps more than one grid can have */
} sly_grid;

typedef union sly_words {
    int32_t narrow[SLY_MAX_WORDS];
    int64_t wide[SLY_MAX_WORDS];
} sly_words;

void sly_plan_grid(sly_grid *grid, const sly_launch *launch, sly_traits traits);
void sly_pack_words(sly_words *words, const sly_grid *grid, const sly_launch *launch);

/* The byte in its allocation that a view's pointer must point to. */
sley_index sly_pointer_offset(const sly_grid *grid, const sly_launch *launch, int parameter);

#endif
