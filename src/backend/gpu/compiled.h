/* The variants of a kernel that each device has built. */
#ifndef SLY_BACKEND_GPU_COMPILED_H
#define SLY_BACKEND_GPU_COMPILED_H

#include "backend/gpu/gpu.h"

/* A kernel on one device. Its lists only grow. */
typedef struct sly_compiled {
    const sly_gpu *gpu;
    const sley_kernel_ *kernel;
    const struct sly_kernel *state;
    int number; /* among the device's kernels */
    sly_translation translation;
    void *tables; /* on the device, if it has large ones */
    const struct sly_built *_Atomic variants;
    int fixed_variants; /* those with strides compiled in */
    struct sly_compiled *next, *next_of_gpu;
} sly_compiled;

/* Plans work->launch, and finds or builds its function. Once that is built, this takes no lock and allocates nothing.
 */
sley_status sly_prepare_launch(sly_gpu *gpu, sly_grid_launch *work, const sly_compiled **found);

#endif
