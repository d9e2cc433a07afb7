/* Stands in for the OpenCL back end in a build without the Khronos headers. */
#include "backend/opencl/opencl.h"

static int count(void)
{
    sly_set_cause("this copy of Sley was built without the OpenCL headers");
    return 0;
}

bool sly_opencl_is_first_of_platform(int ordinal)
{
    return ordinal < count();
}

sley_status sly_opencl_open_compiler(sly_gpu *gpu, int ordinal)
{
    (void)gpu, (void)ordinal, (void)count();
    return SLEY_ERROR_NO_DEVICE;
}

const sly_backend sly_opencl_backend = {
    .name = "opencl",
    .numbered = true,
    .remedy = "install the Khronos headers (Debian's opencl-c-headers) and build Sley again",
    .count = count,
};

void sly_opencl_close_compiler(const sly_gpu *gpu)
{
    (void)gpu;
}
