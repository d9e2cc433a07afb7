/* The OpenCL back end. */
#include "backend/gpu/faults.h"
#include "backend/opencl/queue.h"
#include "base/util.h"

#include <stdio.h>

/* The table's handles to read from are const, and OpenCL's never are. */
static cl_mem buffer_of(const void *memory)
{
    const union {
        const void *given;
        cl_mem buffer;
    } handle = {memory};
    return handle.buffer;
}

static bool is_gpu(int ordinal)
{
    return sly_opencl_device_at(ordinal)->type & CL_DEVICE_TYPE_GPU;
}

static sley_status start_queue(sly_opencl *gpu)
{
    cl_int result;
    gpu->queue = sly_cl.clCreateCommandQueue(gpu->target.context, gpu->target.id, 0, &result);
    if (result != CL_SUCCESS)
        sly_cl.clReleaseContext(gpu->target.context);
    return sly_opencl_check(result, "to make a queue");
}

static sley_status opencl_open(int ordinal, sly_device_facts *facts)
{
    sly_opencl *const gpu = malloc(sizeof *gpu);
    if (!gpu)
        return sly_out_of_memory();
    *gpu = (sly_opencl){.common = {&sly_opencl_backend, &gpu->target.compiler, .run_move = sly_opencl_run_move,
                                   sly_opencl_run_grid, sly_opencl_threads_for, SLY_GPU_LOCKS},
                        .lock = PTHREAD_MUTEX_INITIALIZER};
    sley_status status = sly_opencl_open_target(&gpu->target, ordinal);
    if (status == SLEY_OK)
        status = start_queue(gpu);
    if (status != SLEY_OK) {
        free(gpu);
        return status;
    }
    gpu->common.limits = gpu->target.limits;
    *facts = (sly_device_facts){.state = gpu,
                                .memory_size = gpu->target.memory_size,
                                .pool_limit = gpu->target.memory_size / (is_gpu(ordinal) ? 4 : 16),
                                .stream = gpu->queue};
    (void)snprintf(facts->description, sizeof facts->description, "%s", gpu->target.name);
    (void)snprintf(facts->software, sizeof facts->software, "%s", gpu->target.software);
    return SLEY_OK;
}

static void opencl_release(void *state, void *memory, sley_index bytes)
{
    sly_opencl *const gpu = state;
    sly_cl.clFinish(gpu->queue); /* or the memory would not be free for the next allocation */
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
    result = sly_cl.clEnqueueFillBuffer(gpu->queue, *memory, &zero, sizeof zero, 0, sizeof zero, 0, NULL, NULL);
    if (result != CL_SUCCESS)
        sly_cl.clReleaseMemObject(*memory);
    return result;
}

static sley_status opencl_allocate(void *state, sley_index bytes, void **memory)
{
    sly_opencl *const gpu = state;
    const sly_opencl_target *const target = &gpu->target;
    if (bytes > target->largest_buffer)
        return sly_fail(SLEY_ERROR_MEMORY,
                        "%ld bytes of memory are wanted, and %s allows at most %ld in one allocation "
                        "(CL_DEVICE_MAX_MEM_ALLOC_SIZE): split the array",
                        bytes, target->name, target->largest_buffer);
    const sley_index in_use = atomic_fetch_add(&gpu->allocated, bytes);
    const cl_int result =
        in_use + bytes > target->memory_size ? CL_MEM_OBJECT_ALLOCATION_FAILURE : create_buffer(gpu, bytes, memory);
    if (result != CL_SUCCESS)
        gpu->allocated -= bytes;
    if (result == CL_MEM_OBJECT_ALLOCATION_FAILURE)
        return sly_fail(SLEY_ERROR_MEMORY, "out of device memory: %ld bytes are wanted, and Sley holds %ld of %ld",
                        bytes, in_use, target->memory_size);
    return sly_opencl_check(result, "to allocate");
}

static sley_status opencl_write(void *state, void *memory, sley_index offset, const void *host, sley_index bytes)
{
    const sly_opencl *const gpu = state;
    return sly_opencl_check(
        sly_cl.clEnqueueWriteBuffer(gpu->queue, memory, CL_TRUE, (size_t)offset, (size_t)bytes, host, 0, NULL, NULL),
        "in queued work");
}

static sley_status opencl_read(void *state, void *host, const void *memory, sley_index offset, sley_index bytes)
{
    const sly_opencl *const gpu = state;
    const sley_status status = sly_take_fault(state);
    if (status != SLEY_OK)
        return status;
    return sly_opencl_check(sly_cl.clEnqueueReadBuffer(gpu->queue, buffer_of(memory), CL_TRUE, (size_t)offset,
                                                       (size_t)bytes, host, 0, NULL, NULL),
                            "in queued work");
}

static sley_status opencl_copy(void *state, void *to, const void *from, const sly_move *move)
{
    sly_opencl *const gpu = state;
    if (move->loops.rank > 0)
        return sly_gpu_copy(&gpu->common, to, from, move);
    const cl_int result = sly_cl.clEnqueueCopyBuffer(gpu->queue, buffer_of(from), to, (size_t)move->from.offset,
                                                     (size_t)move->to.offset, (size_t)move->run, 0, NULL, NULL);
    return sly_opencl_check(sly_opencl_flush(gpu, result), "to copy");
}

/* Never clEnqueueFillBuffer: NVIDIA's writes one pattern a thread, at an eighth of the speed for bytes. */
static sley_status opencl_fill(void *state, void *to, const sly_move *move, sly_pattern pattern)
{
    return sly_gpu_fill(state, to, move, pattern);
}

static sley_status opencl_move_blocks(void *state, void *to, const void *from, const sly_block_move *move)
{
    return sly_gpu_move_blocks(state, to, from, move);
}

static sley_status opencl_launch(void *state, const sly_launch *launch)
{
    return sly_gpu_launch(state, launch);
}

static sley_status opencl_wait(void *state)
{
    const sley_status status = sly_take_fault(state);
    return status == SLEY_OK ? sly_opencl_check(sly_cl.clFinish(((const sly_opencl *)state)->queue), "in queued work")
                             : status;
}

const sly_backend sly_opencl_backend = {
    .name = "opencl",
    .numbered = true,
    .has_buffers = true,
    .remedy = "install an ICD loader (Debian's ocl-icd-libopencl1), and your GPU's OpenCL driver or pocl-opencl-icd",
    .count = sly_opencl_count,
    .suits_default = is_gpu,
    .open = opencl_open,
    .allocate = opencl_allocate,
    .release = opencl_release,
    .write = opencl_write,
    .read = opencl_read,
    .copy = opencl_copy,
    .fill = opencl_fill,
    .move_blocks = opencl_move_blocks,
    .launch = opencl_launch,
    .wait = opencl_wait,
};
