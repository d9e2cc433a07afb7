/* Loop fusion. A chain's steps become one kernel, whose generated code keeps each index's elements in registers. That
 * kernel has no loops of the host compiler's. */
#ifndef SLY_BACKEND_CPU_FUSED_LOOP_H
#define SLY_BACKEND_CPU_FUSED_LOOP_H

#include "backend/cpu/fused_job.h"

/* A quick test: whether some chain at the start of the candidates could repay compiling. */
bool sly_may_fuse_loops(const sly_candidates *candidates);

/* These are for the job's chain, whose launches have been prepared. The first says why the next step can't join. The
 * second gives the job its `whole`, unless the chain is better run step by step, and fails only for lack of memory. */
int sly_count_fusable_steps(const sly_fused_job *job, sly_phrase *obstacle);
sley_status sly_fuse_loops(sly_fused_job *job);

#endif
