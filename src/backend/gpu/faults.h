/* A kernel notes its first out-of-bounds access or failed assertion in device memory, for the host to read. */
#ifndef SLY_BACKEND_GPU_FAULTS_H
#define SLY_BACKEND_GPU_FAULTS_H

#include "backend/gpu/gpu.h"

/* Reads SLEY_CHECK_BOUNDS. */
sley_status sly_wants_bounds_checks(bool *is_wanted);

typedef sley_status sly_grid_runner(sly_gpu_queue *queue, sly_grid_launch *work);

/* Runs a launch that can report a fault. If its bounds are checked, this waits for it. */
sley_status sly_run_reporting(sly_gpu_queue *queue, sly_grid_launch *work, sly_grid_runner *run);

/* Gives the device its `index_error`, if it has none. */
sley_status sly_make_index_error(sly_gpu *gpu);

/* The back end's take_finding: an assertion that has failed in a sly_gpu_queue, or an index error. */
sley_status sly_take_fault(void *state, bool waits_for_all);

#endif
