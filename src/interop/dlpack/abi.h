/* The layouts and numbers of DLPack 1.x, and Sley's types in its terms. */
#ifndef SLY_INTEROP_DLPACK_ABI_H
#define SLY_INTEROP_DLPACK_ABI_H

#include "layout/type.h"

#include <sley/dlpack.h>

enum { SLY_DL_MAJOR = 1, SLY_DL_READ_ONLY = 1 };
enum { SLY_DL_CPU = 1, SLY_DL_CUDA = 2, SLY_DL_CUDA_HOST = 3, SLY_DL_OPENCL = 4, SLY_DL_CUDA_MANAGED = 13 };

typedef struct sly_dl_tensor {
    void *data;
    int32_t device_type, device_id;
    int32_t rank;
    uint8_t code, bits;
    uint16_t lanes;
    int64_t *shape, *strides;
    uint64_t byte_offset;
} sly_dl_tensor;

typedef struct DLManagedTensorVersioned {
    uint32_t major, minor;
    void *context;
    void (*deleter)(struct DLManagedTensorVersioned *self);
    uint64_t flags;
    sly_dl_tensor tensor;
} sly_dl_versioned;

typedef struct DLManagedTensor {
    sly_dl_tensor tensor;
    void *context;
    void (*deleter)(struct DLManagedTensor *self);
} sly_dl_legacy;

/* For a scalar other than SLEY_STRUCT. */
static inline uint8_t sly_dl_code_of(sley_scalar scalar)
{
    static const uint8_t codes[] = {
        [SLY_SIGNED] = 0, [SLY_UNSIGNED] = 1, [SLY_REAL] = 2, [SLY_COMPLEX] = 5, [SLY_TRUTH] = 6};
    return codes[sly_scalar_family(scalar)];
}

#endif
