#include "backend/opencl/memory.h"

static void finish_all(const sly_opencl *gpu)
{
    for (const sly_gpu_queue *queue = gpu->common.queues; queue; queue = queue->next)
        sly_cl.clFinish(queue->native);
}

void sly_opencl_release(void *state, void *memory, sley_index bytes)
{
    sly_opencl *const gpu = state;
    finish_all(gpu); /* or the memory would not be free for the next allocation */
    sly_cl.clReleaseMemObject(memory);
    gpu->allocated -= bytes;
}

/* A driver may find the memory only at a buffer's first use, so that is now, while a failure loses nothing. */
static cl_int create_buffer(const sly_opencl *gpu, sley_index bytes, void **memory)
{
    static const cl_uint zero = 0;
    cl_int result;
    *memory = sly_cl.clCreateBuffer(gpu->target.context, CL_MEM_READ_WRITE, (size_t)bytes, NULL, &result);
    if (result != CL_SUCCESS)
        return result;
    result = sly_cl.clEnqueueFillBuffer(gpu->service, *memory, &zero, sizeof zero, 0, sizeof zero, 0, NULL, NULL);
    if (result == CL_SUCCESS)
        result = sly_cl.clFinish(gpu->service);
    if (result != CL_SUCCESS)
        sly_cl.clReleaseMemObject(*memory);
    return result;
}

sley_status sly_opencl_allocate(void *state, sley_index bytes, void **memory)
{
    sly_opencl *const gpu = state;
    const sly_opencl_target *const target = &gpu->target;
    if (bytes > target->largest_buffer)
        return sly_fail(SLEY_ERROR_MEMORY,
                        "%jd bytes of memory are wanted, and %s allows at most %jd in one allocation "
                        "(CL_DEVICE_MAX_MEM_ALLOC_SIZE): split the array",
                        bytes, target->name, target->largest_buffer);
    const sley_index in_use = atomic_fetch_add(&gpu->allocated, bytes);
    const cl_int result =
        in_use + bytes > target->memory_size ? CL_MEM_OBJECT_ALLOCATION_FAILURE : create_buffer(gpu, bytes, memory);
    if (result != CL_SUCCESS)
        gpu->allocated -= bytes;
    if (result == CL_MEM_OBJECT_ALLOCATION_FAILURE)
        return sly_fail(SLEY_ERROR_MEMORY, "out of device memory: %jd bytes are wanted, and Sley holds %jd of %jd",
                        bytes, in_use, target->memory_size);
    return sly_opencl_check(result, "to allocate");
}

/* Drivers know the memory of a mapped buffer when it is given to another buffer's read or write. */
sley_status sly_opencl_pin(void *state, sley_index bytes, void **host, void **handle)
{
    const sly_opencl *const gpu = state;
    cl_int result;
    *handle = sly_cl.clCreateBuffer(gpu->target.context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, (size_t)bytes, NULL,
                                    &result);
    if (result == CL_SUCCESS) {
        *host = sly_cl.clEnqueueMapBuffer(gpu->service, *handle, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, (size_t)bytes,
                                          0, NULL, NULL, &result);
        if (result != CL_SUCCESS)
            sly_cl.clReleaseMemObject(*handle);
    }
    if (result == CL_INVALID_BUFFER_SIZE || result == CL_MEM_OBJECT_ALLOCATION_FAILURE || result == CL_MAP_FAILURE)
        return sly_fail(SLEY_ERROR_MEMORY, "out of pinned host memory: %jd bytes are wanted", bytes);
    return sly_opencl_check(result, "to pin host memory");
}

void sly_opencl_unpin(void *state, void *host, void *handle)
{
    const sly_opencl *const gpu = state;
    finish_all(gpu);
    sly_cl.clEnqueueUnmapMemObject(gpu->service, handle, host, 0, NULL, NULL);
    sly_cl.clFinish(gpu->service);
    sly_cl.clReleaseMemObject(handle);
}
