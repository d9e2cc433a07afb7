#include "backend/gpu/run_plan.h"

#include "backend/gpu/partials.h"

int sly_gpu_plan_targets(void *state, bool has_own_code, sly_gpu **targets)
{
    (void)has_own_code;
    *targets = state;
    return 1;
}

/* Puts the real allocations in the place of the plan's placeholders. */
static sley_status bind_memories(sly_gpu_queue *queue, sly_builtin_launch *launch, void *workspace)
{
    for (const void **memory = launch->memories; memory < launch->memories + launch->memory_count; memory++) {
        if (*memory == SLY_WORKSPACE) {
            *memory = workspace;
        } else if (*memory == SLY_INDEX_ERROR) {
            *memory = queue->gpu->index_error;
            queue->may_have_index_error = true;
        } else if (*memory == SLY_TILE_STATUS) {
            const sley_status status = sly_make_tile_status(queue);
            if (status != SLEY_OK)
                return status;
            *memory = queue->tile_status;
        }
    }
    return SLEY_OK;
}

static sley_status run_step(sly_gpu_queue *queue, const sly_plan_step *step, void *workspace)
{
    if (step->kind == SLY_STEP_ZERO)
        return sly_gpu_zero(queue, workspace, step->zeroed.offset, step->zeroed.bytes);
    if (step->kind == SLY_STEP_LIBRARY)
        return step->library_call(queue, step->params, workspace);
    sly_builtin_launch launch = step->launch;
    const sley_status status = bind_memories(queue, &launch, workspace);
    return status == SLEY_OK ? queue->gpu->run_builtin(queue, &launch, step->params) : status;
}

sley_status sly_gpu_compute(sly_gpu_queue *queue, const sly_computation *job)
{
    sley_status status = SLEY_OK;
    for (const sly_plan_step *step = NULL; status == SLEY_OK && (step = sly_next_step(job->plan, step));)
        status = run_step(queue, step, job->workspace);
    return status;
}
