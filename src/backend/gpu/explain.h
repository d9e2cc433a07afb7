/* A GPU's schedule in words, and what in the kernel holds it back. */
#ifndef SLY_BACKEND_GPU_EXPLAIN_H
#define SLY_BACKEND_GPU_EXPLAIN_H

#include "backend/gpu/gpu.h"

/* Appends whole lines. It translates the kernel again, to find the lines of its source, and compiles nothing. */
sley_status sly_explain_schedule(sly_text *text, const sly_launch *launch, const sly_dialect *dialect,
                                 const sly_grid_limits *limits);

/* The back end's `explain`. */
sley_status sly_gpu_explain(void *state, sly_text *text, const sly_launch *launch);

#endif
