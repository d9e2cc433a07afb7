/* Device memory and pinned host memory. These are the back end's functions of the same names. */
#ifndef SLY_BACKEND_OPENCL_MEMORY_H
#define SLY_BACKEND_OPENCL_MEMORY_H

#include "backend/opencl/queue.h"

sley_status sly_opencl_allocate(void *state, sley_index bytes, void **memory);
void sly_opencl_release(void *state, void *memory, sley_index bytes);
sley_status sly_opencl_pin(void *state, sley_index bytes, void **host, void **handle);
void sly_opencl_unpin(void *state, void *host, void *handle);

#endif
