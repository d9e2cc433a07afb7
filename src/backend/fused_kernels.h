/* The kernel and the launch that run fused steps. */
#ifndef SLY_BACKEND_FUSED_KERNELS_H
#define SLY_BACKEND_FUSED_KERNELS_H

#include "backend/backend.h"
#include "compile/fused_kernel.h"
#include "runtime/sequence/chain.h"

/* With all that the launch points to, beside the steps. */
typedef struct sly_fused_launch {
    sly_launch launch;
    sley_extent extent;
    sley_array views[SLY_MOST_CHAIN_ARRAYS];
    uint64_t fill_values[SLY_MOST_FUSED_STEPS];
    sley_index ends[SLY_MOST_FUSED_STEPS];
    int32_t numbers[SLY_BORDER_VALUES];
    /* On a GPU, that of a step whose reduction needs each thread to have the indices that it had; or NULL. */
    const struct sly_grid *model;
} sly_fused_launch;

/* NULL for any other launch. */
static inline const struct sly_grid *sly_model_of(const sly_launch *launch)
{
    const sly_fused_launch *const fused = (const void *)launch;
    return launch->kernel->flags & SLY_KERNEL_IS_FUSED ? fused->model : NULL;
}

/* Leaves the launch's kernel NULL if it would pass a kernel's limits. */
sley_status sly_make_fused_launch(sly_fused_launch *made, const sly_chain *chain, sly_fused_kind kind);

/* The same, for the first `count` candidates, which are independent launches. */
sley_status sly_make_shared_launch(sly_fused_launch *made, const sly_candidates *candidates, int count);

#endif
