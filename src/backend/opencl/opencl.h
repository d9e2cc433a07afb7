/* What the rest of the library sees of OpenCL, beside sly_opencl_backend. It needs none of the Khronos headers. */
#ifndef SLY_BACKEND_OPENCL_OPENCL_H
#define SLY_BACKEND_OPENCL_OPENCL_H

#include "backend/gpu/gpu.h"

/* Whether no earlier device has this one's compiler. */
bool sly_opencl_is_first_of_platform(int ordinal);

/* Sets up `gpu` to compile for a device, and not to run anything. SLEY_ERROR_MEMORY is for Sley's own. */
sley_status sly_opencl_open_compiler(sly_gpu *gpu, int ordinal);
void sly_opencl_close_compiler(const sly_gpu *gpu);

#endif
