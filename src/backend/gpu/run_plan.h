/* Queues the steps of an algorithm's plan. */
#ifndef SLY_BACKEND_GPU_RUN_PLAN_H
#define SLY_BACKEND_GPU_RUN_PLAN_H

#include "backend/gpu/gpu.h"

/* The back end's plan_targets and compute. */
int sly_gpu_plan_targets(void *state, bool has_own_code, sly_gpu **targets);
sley_status sly_gpu_compute(sly_gpu_queue *queue, const sly_computation *job);

#endif
