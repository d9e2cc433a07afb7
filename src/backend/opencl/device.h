/* An OpenCL device: what it can do, its context and its compiler. */
#ifndef SLY_BACKEND_OPENCL_DEVICE_H
#define SLY_BACKEND_OPENCL_DEVICE_H

#include "backend/opencl/loader.h"
#include "backend/opencl/opencl.h"

enum { SLY_OPENCL_MOST_PARAMETERS = 4096 }; /* in bytes, whatever more a device allows */

typedef struct sly_opencl_target {
    sly_compiler compiler;
    const char *options;
    cl_device_id id;
    cl_context context;
    char name[128], software[256];
    sly_grid_limits limits;
    sley_index memory_size, largest_buffer, local_memory;
} sly_opencl_target;

/* Whether it has doubles and 64-bit atomics. */
bool sly_opencl_has_64_bit_arithmetic(int ordinal);

/* On error there is nothing to release. */
sley_status sly_opencl_open_target(sly_opencl_target *target, int ordinal);

/* The compiler's two functions. A function is a cl_kernel. */
sley_status sly_opencl_compile(const sly_compiler *self, const char *source, sly_text *binary, const char *entry,
                               void **function);
sley_status sly_opencl_load(const sly_compiler *self, const sly_text *binary, const char *entry, void **function);

#endif
