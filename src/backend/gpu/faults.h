/* Bounds checks on a GPU. A kernel notes its first stray access in device memory, and sends it somewhere harmless. */
#ifndef SLY_BACKEND_GPU_FAULTS_H
#define SLY_BACKEND_GPU_FAULTS_H

#include "backend/gpu/gpu.h"

/* Reads SLEY_CHECK_BOUNDS. */
sley_status sly_wants_bounds_checks(bool *is_wanted);

/* Runs a launch whose bounds are checked, and waits for it. */
sley_status sly_run_checked(sly_gpu *gpu, sly_grid_launch *work, sley_status (*run)(sly_gpu *, sly_grid_launch *));

#endif
