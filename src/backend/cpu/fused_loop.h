/* Loop fusion. A chain's steps become one kernel, whose generated code keeps each index's elements in registers. That
 * kernel has no loops of the host compiler's. */
#ifndef SLY_BACKEND_CPU_FUSED_LOOP_H
#define SLY_BACKEND_CPU_FUSED_LOOP_H

#include "backend/cpu/fused_job.h"
#include "backend/fused_kernels.h"

/* A quick test: whether some chain at the start of the candidates could repay compiling. */
bool sly_may_fuse_loops(const sly_candidates *candidates);

/* Gives the job its `whole`, unless the chain is better run step by step. The steps' launches have been prepared. Fails
 * only for lack of memory. */
sley_status sly_fuse_loops(sly_fused_job *job);

#endif
