/* The memory through which the thread blocks of a reduction pass on their partial totals: see compile/device/reduce.h.
 * A queue makes it on first use and keeps it, since its launches run one at a time and a graph may refer to it. */
#ifndef SLY_BACKEND_GPU_PARTIALS_H
#define SLY_BACKEND_GPU_PARTIALS_H

#include "backend/gpu/gpu.h"

/* For a reduction in two launches: room for SLY_MOST_PARTIALS totals of this size. The caller holds `partials_lock`
 * until both are queued. */
sley_status sly_find_partials(sly_gpu_queue *queue, size_t totals_size, void **memory);

/* For a reduction in one launch: gives the queue its `tile_status`, of SLY_TILE_STATUS_BYTES, if it has none. Each
 * kernel finds it zeroed and leaves it so, which spares a fill. */
sley_status sly_make_tile_status(sly_gpu_queue *queue);

/* Frees both, for a queue that is not in the device's list and is done with. */
void sly_release_partials(sly_gpu_queue *queue);

#endif
