/* The driver's programmatic dependent launch, which graphs have had since CUDA 12.3. An older driver works without it.
 * tests/unit/cuda_headers.c holds this against cuda.h. */
#ifndef SLY_BACKEND_CUDA_OVERLAP_API_H
#define SLY_BACKEND_CUDA_OVERLAP_API_H

#include "backend/cuda/driver_api.h"

#include <stdint.h>

struct CUlaunchConfig_st;

/* Laid out as CUlaunchAttribute is for an int. */
typedef struct sly_cu_launch_attribute {
    _Alignas(uint64_t) unsigned id;
    int padding, value, unused[15];
} sly_cu_launch_attribute;

typedef struct sly_cu_launch_config {
    unsigned blocks[3], threads[3], shared_bytes;
    sly_cu_stream stream;
    sly_cu_launch_attribute *attributes;
    unsigned attribute_count;
} sly_cu_launch_config;

#define SLY_CUDA_OVERLAP_CONSTANTS(X) X(CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, 6)
#define SLY_CUDA_OVERLAP_FUNCTIONS(X) \
    X(cuLaunchKernelEx, (const struct CUlaunchConfig_st *, sly_cu_function, void **, void **))

enum { SLY_CUDA_OVERLAP_CONSTANTS(SLY_CUDA_CONSTANT) };

typedef struct sly_cuda_overlap_api {
    SLY_CUDA_OVERLAP_FUNCTIONS(SLY_CUDA_MEMBER)
} sly_cuda_overlap_api;

#endif
