/* The OpenCL back end. */
#include "backend/gpu/explain.h"
#include "backend/gpu/faults.h"
#include "backend/gpu/run_plan.h"
#include "backend/opencl/memory.h"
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

/* A program that runs on the CPU must not start to fail because the machine has a lesser GPU. */
static bool suits_default(int ordinal)
{
    return is_gpu(ordinal) && sly_opencl_has_64_bit_arithmetic(ordinal);
}

static sley_status start_service(sly_opencl *gpu)
{
    cl_int result;
    gpu->service = sly_cl.clCreateCommandQueue(gpu->target.context, gpu->target.id, 0, &result);
    if (result != CL_SUCCESS)
        sly_cl.clReleaseContext(gpu->target.context);
    return sly_opencl_check(result, "to make a queue");
}

static sley_status opencl_open(int ordinal, sly_device_facts *facts)
{
    sly_opencl *const gpu = malloc(sizeof *gpu);
    if (!gpu)
        return sly_out_of_memory();
    *gpu = (sly_opencl){.common = {&sly_opencl_backend, &gpu->target.compiler, .run_builtin = sly_opencl_run_builtin,
                                   sly_opencl_run_grid, sly_opencl_threads_for, sly_opencl_spilled_bytes}};
    sley_status status = sly_opencl_open_target(&gpu->target, ordinal);
    if (status == SLEY_OK)
        status = start_service(gpu);
    if (status != SLEY_OK) {
        free(gpu);
        return status;
    }
    gpu->common.limits = gpu->target.limits;
    *facts = (sly_device_facts){.state = gpu,
                                .memory_size = gpu->target.memory_size,
                                .pool_limit = gpu->target.memory_size / (is_gpu(ordinal) ? 4 : 16),
                                .is_behind_bus = is_gpu(ordinal),
                                .lacks_doubles = gpu->target.compiler.dialect.lacks_doubles};
    (void)snprintf(facts->description, sizeof facts->description, "%s", gpu->target.name);
    (void)snprintf(facts->software, sizeof facts->software, "%s", gpu->target.software);
    return SLEY_OK;
}

static sley_status opencl_open_queue(void *state, void **queue, void **stream)
{
    const sly_opencl *const gpu = state;
    sly_gpu_queue *const made = malloc(sizeof *made);
    if (!made)
        return sly_out_of_memory();
    cl_int result;
    *stream = sly_cl.clCreateCommandQueue(gpu->target.context, gpu->target.id, CL_QUEUE_PROFILING_ENABLE, &result);
    if (result == CL_SUCCESS)
        sly_add_gpu_queue(state, *queue = made, *stream);
    else
        free(made);
    return sly_opencl_check(result, "to make a queue");
}

static sley_status opencl_write(void *state, void *memory, sley_index offset, const void *host, sley_index bytes)
{
    const sly_gpu_queue *const queue = state;
    const cl_int result = sly_cl.clEnqueueWriteBuffer(queue->native, memory, CL_FALSE, (size_t)offset, (size_t)bytes,
                                                      host, 0, NULL, NULL);
    return sly_opencl_check(sly_opencl_flush(queue, result), "to upload");
}

static sley_status opencl_read(void *state, void *host, const void *memory, sley_index offset, sley_index bytes)
{
    const sly_gpu_queue *const queue = state;
    const cl_int result = sly_cl.clEnqueueReadBuffer(queue->native, buffer_of(memory), CL_FALSE, (size_t)offset,
                                                     (size_t)bytes, host, 0, NULL, NULL);
    return sly_opencl_check(sly_opencl_flush(queue, result), "to download");
}

static sley_status opencl_copy(void *state, void *to, const void *from, const sly_move *move)
{
    sly_gpu_queue *const queue = state;
    if (!sly_is_plain_run(move))
        return sly_gpu_copy(queue, to, from, move);
    const cl_int result = sly_cl.clEnqueueCopyBuffer(queue->native, buffer_of(from), to, (size_t)move->from.offset,
                                                     (size_t)move->to.offset, (size_t)move->run, 0, NULL, NULL);
    return sly_opencl_check(sly_opencl_flush(queue, result), "to copy");
}

/* Never clEnqueueFillBuffer: NVIDIA's writes one pattern a thread, at an eighth of the speed for bytes. */
static sley_status opencl_fill(void *queue, void *to, const sly_move *move, sly_pattern pattern)
{
    return sly_gpu_fill(queue, to, move, pattern);
}

static sley_status opencl_move_blocks(void *queue, void *to, const void *from, const sly_block_move *move)
{
    return sly_gpu_move_blocks(queue, to, from, move);
}

static sley_status opencl_launch(void *queue, const sly_launch *launch)
{
    return sly_gpu_launch(queue, launch);
}

static sley_status opencl_compute(void *queue, const sly_computation *job)
{
    return sly_gpu_compute(queue, job);
}

static sley_status opencl_finish(void *queue)
{
    return sly_opencl_check(sly_cl.clFinish(((const sly_gpu_queue *)queue)->native), "in queued work");
}

const sly_backend sly_opencl_backend = {
    .name = "opencl",
    .numbered = true,
    .has_buffers = true,
    .remedy = "install an ICD loader (Debian's ocl-icd-libopencl1), and your GPU's OpenCL driver or pocl-opencl-icd",
    .count = sly_opencl_count,
    .suits_default = suits_default,
    .open = opencl_open,
    .open_queue = opencl_open_queue,
    .allocate = sly_opencl_allocate,
    .release = sly_opencl_release,
    .pin = sly_opencl_pin,
    .unpin = sly_opencl_unpin,
    .commands = {opencl_write, opencl_read, opencl_copy, opencl_fill, opencl_move_blocks, opencl_launch,
                 opencl_compute},
    .precompile = {.copy = sly_gpu_precompile_copy,
                   .move_blocks = sly_gpu_precompile_blocks,
                   .launch = sly_gpu_precompile_launch},
    .explain = sly_gpu_explain,
    .plan_targets = sly_gpu_plan_targets,
    .finish = opencl_finish,
    .take_finding = sly_take_fault,
    .events = &sly_opencl_events,
    .graphs = &sly_opencl_loops,
    .sharing = &sly_opencl_sharing,
    .fuser = &sly_gpu_fuser,
    .blas = &sly_clblast,
    .fft = &sly_vkfft,
};
