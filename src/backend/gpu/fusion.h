/* What the files of a GPU's sly_fuser share. */
#ifndef SLY_BACKEND_GPU_FUSION_H
#define SLY_BACKEND_GPU_FUSION_H

#include "backend/gpu/fused_kernels.h"
#include "backend/gpu/gpu.h"

typedef struct sly_fused_steps {
    const sly_backend *backend;
    sly_fused_launch work;
    sly_fused_launch second_pass; /* of a field chain; else it has no kernel */
    sly_computation job;          /* which has a plan if `work` is its producer */
} sly_fused_steps;

/* Kernels that compile alone may together pass a device's limits, or be missing from a prebuilt cache. */
bool sly_is_refused(sley_status status, sly_phrase *obstacle);

/* Takes at most `most` of the candidates, if that pays. */
sley_status sly_fuse_in_tiles(sly_fusion *fusion, sly_fused_steps *made, sly_gpu *gpu, const sly_candidates *candidates,
                              int most);

#endif
