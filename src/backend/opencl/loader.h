/* The ICD loader, opened at run time, and the devices that it finds. */
#ifndef SLY_BACKEND_OPENCL_LOADER_H
#define SLY_BACKEND_OPENCL_LOADER_H

#include "base/error.h"

#include <stdbool.h>

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

/* clang-format off */
#define SLY_OPENCL_FUNCTIONS(X)                                                                                      \
    X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo)                                    \
    X(clCreateContext) X(clReleaseContext) X(clCreateCommandQueue) X(clFlush) X(clFinish)                            \
    X(clCreateBuffer) X(clReleaseMemObject) X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer)                           \
    X(clEnqueueCopyBuffer) X(clEnqueueFillBuffer) X(clGetMemObjectInfo) X(clGetCommandQueueInfo)                     \
    X(clEnqueueMapBuffer) X(clEnqueueUnmapMemObject) X(clEnqueueMarkerWithWaitList) X(clEnqueueBarrierWithWaitList)  \
    X(clWaitForEvents) X(clGetEventInfo) X(clGetEventProfilingInfo) X(clReleaseEvent)                                \
    X(clCreateProgramWithSource) X(clCreateProgramWithBinary) X(clBuildProgram) X(clGetProgramBuildInfo)             \
    X(clGetProgramInfo) X(clReleaseProgram) X(clReleaseCommandQueue)                                                 \
    X(clCreateKernel) X(clReleaseKernel) X(clGetKernelWorkGroupInfo) X(clSetKernelArg) X(clEnqueueNDRangeKernel)
/* clang-format on */

#define SLY_OPENCL_MEMBER(name) __typeof__(name) *(name);
typedef struct sly_opencl_api {
    SLY_OPENCL_FUNCTIONS(SLY_OPENCL_MEMBER)
} sly_opencl_api;

/* Filled in once sly_opencl_count has found a device. */
extern sly_opencl_api sly_cl;

typedef struct sly_opencl_device {
    cl_platform_id platform;
    cl_device_id id;
    cl_device_type type;
} sly_opencl_device;

/* GPUs come first, so that "opencl" is one if there is any. */
int sly_opencl_count(void);
const sly_opencl_device *sly_opencl_device_at(int ordinal);

/* `doing` completes "OpenCL failed ...". */
sley_status sly_opencl_failure(cl_int result, const char *doing);

static inline sley_status sly_opencl_check(cl_int result, const char *doing)
{
    return result == CL_SUCCESS ? SLEY_OK : sly_opencl_failure(result, doing);
}

#endif
