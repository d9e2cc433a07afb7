/* In a graph, a kernel's sums may be finished by the next kernel, if that reads them. The first then only stores each
 * block's partial sums, and ends sooner. Every block of the second adds them up while its own loads are under way, in
 * the order that the first would have used (compile/device/handover.cuh). */
#ifndef SLY_BACKEND_GPU_HANDOVER_H
#define SLY_BACKEND_GPU_HANDOVER_H

#include "backend/gpu/compiled.h"

/* Decides whether this grid hands its sums to the queue's `next_launch`, and sets the queue's `handover` to match. */
sley_status sly_plan_handover(sly_gpu_queue *queue, const sly_grid_launch *work);

#endif
