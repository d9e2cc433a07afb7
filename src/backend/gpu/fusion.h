/* What the files of a GPU's sly_fuser share. */
#ifndef SLY_BACKEND_GPU_FUSION_H
#define SLY_BACKEND_GPU_FUSION_H

#include "backend/fused_kernels.h"
#include "backend/gpu/gpu.h"
#include "backend/gpu/grid.h"

typedef struct sly_fused_steps {
    const sly_backend *backend;
    sly_fused_launch work;
    sly_grid model;              /* if `work` has one */
    struct sly_pass_job *passes; /* from malloc, in place of that, for a stencil chain */
    sly_computation job;         /* which has a plan if `work` is its producer */
} sly_fused_steps;

/* Why the kernel can't be compiled with `first`, or with any other; else NULL. */
const char *sly_why_apart(const sly_launch *launch, const sley_kernel_ *first, const sly_dialect *dialect);

/* Kernels that compile alone may together pass a device's limits, or be missing from a prebuilt cache. */
bool sly_is_refused(sley_status status, sly_phrase *obstacle);

/* Takes a stencil chain from the candidates, if that pays. */
sley_status sly_fuse_in_passes(sly_fusion *fusion, sly_fused_steps *made, sly_gpu *gpu,
                               const sly_candidates *candidates);

#endif
