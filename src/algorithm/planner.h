/* Makes a computation's plan for a GPU (runtime/launch/plan.h). An algorithm's `plan_for_gpu` reserves workspace and
 * adds steps, which compiles their kernels and queues nothing. The first error sticks, and later steps are not added.
 */
#ifndef SLY_ALGORITHM_PLANNER_H
#define SLY_ALGORITHM_PLANNER_H

#include "backend/gpu/builtin.h"

typedef struct sly_planner {
    sly_gpu *gpu;
    const sly_computation *job;
    sley_status status;
    sley_index workspace_used; /* an algorithm may lower it again, to reuse what it is done with */
    unsigned threads;          /* the most in a block; a kernel that allows fewer lowers it, and planning restarts */
    struct sly_plan_buffer *buffer;
} sly_planner;

/* Sets the job's plan, for a back end that has `plan_targets`. It stays NULL on error, and on the checking device,
 * which only has the kernels compiled. */
sley_status sly_make_plan(const sly_backend *backend, void *state, sly_computation *job);

/* A sly_consumer's function. */
sley_status sly_plan_again(void *gpu, sly_computation *job);

/* Keeps the plan's memory for the next one, so that a warm call allocates nothing. Accepts NULL. */
void sly_release_plan(sly_plan *plan);

/* Returns the offset of that many bytes in the workspace. */
sley_index sly_reserve_workspace(sly_planner *planner, sley_index bytes);

/* The same, and adds a step that zeroes them. */
sley_index sly_reserve_zeros(sly_planner *planner, sley_index bytes);

/* The launch has its function. `params` is copied. */
void sly_add_launch(sly_planner *planner, const sly_builtin_launch *launch, const void *params);

/* `params` is copied here too. */
void sly_add_library_call(sly_planner *planner, sly_library_call *function, const void *params, size_t params_size);

/* Returns SLY_INDEX_ERROR, having seen to it that the device has one. */
void *sly_use_index_error(sly_planner *planner);

#endif
