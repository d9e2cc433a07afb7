#include "backend/opencl/queue.h"

#include "base/util.h"

#include <string.h>

typedef struct argument {
    const void *value;
    size_t size;
} argument;

static cl_int enqueue(const sly_gpu_queue *queue, void *function, const argument *arguments, int count,
                      const size_t threads[3], const unsigned blocks[3])
{
    sly_opencl *const gpu = (sly_opencl *)queue->gpu;
    const size_t all[] = {threads[0] * blocks[0], threads[1] * blocks[1], blocks[2]};
    cl_int result = CL_SUCCESS;
    sly_lock_mutex(&gpu->lock);
    for (int k = 0; result == CL_SUCCESS && k < count; k++)
        result = sly_cl.clSetKernelArg(function, (cl_uint)k, arguments[k].size, arguments[k].value);
    if (result == CL_SUCCESS)
        result = sly_cl.clEnqueueNDRangeKernel(queue->native, function, 3, NULL, all, threads, 0, NULL, NULL);
    sly_unlock_mutex(&gpu->lock);
    return sly_opencl_flush(queue, result);
}

sley_status sly_opencl_run_builtin(sly_gpu_queue *queue, const sly_builtin_launch *launch, const void *params)
{
    argument arguments[1 + SLY_MOST_BUILTIN_MEMORIES] = {{params, launch->params_size}};
    for (int k = 0; k < launch->memory_count; k++)
        arguments[1 + k] = (argument){&launch->memories[k], sizeof(cl_mem)};
    return sly_opencl_check(enqueue(queue, launch->function, arguments, 1 + launch->memory_count,
                                    (const size_t[]){launch->threads, 1, 1}, (const unsigned[]){launch->blocks, 1, 1}),
                            "to launch one of Sley's kernels");
}

static cl_int enqueue_grid(const sly_gpu_queue *queue, const sly_grid_launch *work, argument pack)
{
    const sly_launch *const launch = work->launch;
    argument arguments[4 + SLEY_MAX_PARAMETERS_];
    int count = 0;
    arguments[count++] = pack;
    for (int k = 0; k < launch->kernel->parameter_count; k++)
        if (!launch->arguments[k].value)
            arguments[count++] = (argument){&launch->arguments[k].memory, sizeof(cl_mem)};
    for (int k = 0; k < work->extra_count; k++)
        arguments[count++] = (argument){&work->extras[k], sizeof(cl_mem)};
    return enqueue(queue, work->function, arguments, count,
                   (const size_t[]){work->grid.threads_x, work->grid.threads_y, 1}, work->blocks);
}

static cl_int enqueue_indirectly(const sly_gpu_queue *queue, const sly_grid_launch *work, size_t size)
{
    char *const pack = malloc(size);
    if (!pack)
        return CL_OUT_OF_HOST_MEMORY;
    cl_int result;
    sly_write_pack(pack, &work->slots, &work->grid, work->launch);
    cl_mem buffer = sly_cl.clCreateBuffer(((const sly_opencl *)queue->gpu)->target.context,
                                          CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, size, pack, &result);
    free(pack);
    if (result != CL_SUCCESS)
        return result;
    result = enqueue_grid(queue, work, (argument){&buffer, sizeof(cl_mem)});
    sly_cl.clReleaseMemObject(buffer);
    return result;
}

static size_t most_threads(const sly_gpu *gpu, void *function)
{
    size_t threads = gpu->limits.tile_threads;
    (void)sly_cl.clGetKernelWorkGroupInfo(function, ((const sly_opencl *)gpu)->target.id, CL_KERNEL_WORK_GROUP_SIZE,
                                          sizeof threads, &threads, NULL);
    return threads;
}

/* A tile can't shrink to fit. It is tried all the same, as NVIDIA's driver runs larger groups than it reports. */
static sley_status check_launch(const sly_gpu_queue *queue, const sly_grid_launch *work, cl_int result)
{
    const size_t threads = (size_t)work->grid.threads_x * work->grid.threads_y;
    if ((result == CL_INVALID_WORK_GROUP_SIZE || result == CL_OUT_OF_RESOURCES) &&
        threads > most_threads(queue->gpu, work->function))
        return sly_fail(SLEY_ERROR_UNSUPPORTED, "its tile has %zu threads, and this device allows %zu for this kernel",
                        threads, most_threads(queue->gpu, work->function));
    return sly_opencl_check(result, "to launch the kernel");
}

sley_status sly_opencl_run_grid(sly_gpu_queue *queue, const sly_grid_launch *work)
{
    const size_t size = sly_pack_size(work->launch->kernel, &work->grid.variant);
    if (work->grid.variant.indirect)
        return check_launch(queue, work, enqueue_indirectly(queue, work, size));
    _Alignas(int64_t) char pack[SLY_OPENCL_MOST_PARAMETERS];
    sly_write_pack(pack, &work->slots, &work->grid, work->launch);
    return check_launch(queue, work, enqueue_grid(queue, work, (argument){pack, size}));
}

unsigned sly_opencl_threads_for(const sly_gpu *gpu, void *function)
{
    return 1U << sly_log2(sly_max(sly_min((sley_index)most_threads(gpu, function), gpu->limits.threads), 1));
}

sley_index sly_opencl_spilled_bytes(const sly_gpu *gpu, void *function)
{
    cl_ulong bytes = 0;
    (void)sly_cl.clGetKernelWorkGroupInfo(function, ((const sly_opencl *)gpu)->target.id, CL_KERNEL_PRIVATE_MEM_SIZE,
                                          sizeof bytes, &bytes, NULL);
    return (sley_index)bytes;
}
