/* A kernel notes its first stray access or failed assertion in device memory, for the host to read. */
#ifndef SLY_BACKEND_GPU_FAULTS_H
#define SLY_BACKEND_GPU_FAULTS_H

#include "backend/gpu/gpu.h"

/* Reads SLEY_CHECK_BOUNDS. */
sley_status sly_wants_bounds_checks(bool *is_wanted);

/* Runs a launch that can report a fault. If its bounds are checked, this waits for it. */
sley_status sly_run_reporting(sly_gpu *gpu, sly_grid_launch *work, sley_status (*run)(sly_gpu *, sly_grid_launch *));

sley_status sly_read_fault(sly_gpu *gpu);

/* Before a back end waits or reads: reports, once, an assertion that has failed in queued work. */
static inline sley_status sly_take_fault(sly_gpu *gpu)
{
    return atomic_load_explicit(&gpu->may_have_fault, memory_order_acquire) ? sly_read_fault(gpu) : SLEY_OK;
}

#endif
