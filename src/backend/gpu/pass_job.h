/* The launches that carry out a plan of passes.h. */
#ifndef SLY_BACKEND_GPU_PASS_JOB_H
#define SLY_BACKEND_GPU_PASS_JOB_H

#include "backend/fused_kernels.h"
#include "backend/gpu/passes.h"

typedef struct sly_border_step {
    const sly_recorded_step *boundary_step; /* which runs as it is; or else NULL */
    sly_fused_launch border;                /* of a stencil. It may have no indices */
} sly_border_step;

typedef struct sly_pass_job {
    int pass_count, step_count;
    sly_fused_launch passes[SLY_MOST_PASSES];
    sly_border_step steps[];
} sly_pass_job;

sley_index sly_shadow_bytes(const sly_passes *plan, const sly_stencil_chain *chain);

/* The rows that each thread takes. */
sley_index sly_strip_rows(const sly_pass *pass);

/* For the chain's first `count` steps, with an allocation for the shadows. The job is one block from malloc, or NULL if
 * a kernel would pass the limits. */
sley_status sly_make_pass_job(sly_pass_job **made, const sly_passes *plan, const sly_stencil_chain *chain, int count,
                              void *shadows);

sley_status sly_run_pass_job(const sly_pass_job *job, const sly_commands *commands, void *queue);

#endif
