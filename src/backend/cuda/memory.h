/* GPU memory, and pinned host memory. A large block is a range of addresses with physical pieces mapped into it, so
 * that it can grow without being copied. These are the back end's functions of the same names. */
#ifndef SLY_BACKEND_CUDA_MEMORY_H
#define SLY_BACKEND_CUDA_MEMORY_H

#include "backend/cuda/driver.h"

sley_status sly_cuda_allocate(void *state, sley_index bytes, void **memory);
sley_status sly_cuda_resize(void *state, void **memory, sley_index *bytes, sley_index wanted);
void sly_cuda_release(void *state, void *memory, sley_index bytes);
sley_status sly_cuda_pin(void *state, sley_index bytes, void **host, void **handle);
void sly_cuda_unpin(void *state, void *host, void *handle);
bool sly_cuda_is_pinned(void *state, const void *host, sley_index bytes);

#endif
