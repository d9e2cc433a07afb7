/* The CUDA back end. An allocation's handle is its device address. */
#include "backend/cuda/memory.h"
#include "backend/gpu/explain.h"
#include "backend/gpu/faults.h"
#include "backend/gpu/run_plan.h"
#include "base/util.h"

#include <string.h>

static sly_cu_address address(const void *memory, sley_index offset)
{
    return (uintptr_t)memory + (uint64_t)offset;
}

static sley_status cuda_write(void *state, void *memory, sley_index offset, const void *host, sley_index bytes)
{
    const sly_gpu_queue *const queue = state;
    sly_cu_context callers = sly_cuda_enter_queue(queue);
    const sly_cu_result result =
        sly_cu.cuMemcpyHtoDAsync_v2(address(memory, offset), host, (size_t)bytes, queue->native);
    return sly_cuda_leave(callers, sly_cuda_check(result, "to upload"));
}

static sley_status cuda_read(void *state, void *host, const void *memory, sley_index offset, sley_index bytes)
{
    const sly_gpu_queue *const queue = state;
    sly_cu_context callers = sly_cuda_enter_queue(queue);
    const sly_cu_result result =
        sly_cu.cuMemcpyDtoHAsync_v2(host, address(memory, offset), (size_t)bytes, queue->native);
    return sly_cuda_leave(callers, sly_cuda_check(result, "in queued work"));
}

/* The driver only reads through them. */
static void **as_parameters(const void **given)
{
    const union {
        const void **given;
        void **taken;
    } parameters = {given};
    return parameters.taken;
}

static sly_cu_result enqueue_teams(const sly_gpu_queue *queue, const sly_grid_launch *work, const void **given)
{
    const sly_cu_result result = sly_cu.cuLaunchCooperativeKernel(
        work->function, work->blocks[0], 1, 1, work->grid.threads_x, 1, 1, 0, queue->native, as_parameters(given));
    if (result == 0)
        sly_cuda_note_launch(queue, work->function);
    return result;
}

static sly_cu_result enqueue(const sly_gpu_queue *queue, void *function, const unsigned blocks[3], unsigned threads_x,
                             unsigned threads_y, unsigned shared_bytes, const void **given)
{
    const sly_cu_result result = sly_cu.cuLaunchKernel(function, blocks[0], blocks[1], blocks[2], threads_x, threads_y,
                                                       1, shared_bytes, queue->native, as_parameters(given), NULL);
    if (result == 0)
        sly_cuda_note_launch(queue, function);
    return result;
}

sley_status sly_cuda_run_builtin(sly_gpu_queue *queue, const sly_builtin_launch *launch, const void *params)
{
    enum { SHARED_BYTES_UNASKED = 48 << 10 };
    const void *parameters[1 + SLY_MOST_BUILTIN_MEMORIES] = {params};
    for (int k = 0; k < launch->memory_count; k++)
        parameters[1 + k] = &launch->memories[k];
    sly_cu_result result = 0;
    if (launch->shared_bytes > SHARED_BYTES_UNASKED)
        result = sly_cu.cuFuncSetAttribute(launch->function, SLY_CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                           (int)launch->shared_bytes);
    if (result == 0)
        result = enqueue(queue, launch->function, (const unsigned[]){launch->blocks, 1, 1}, launch->threads, 1,
                         launch->shared_bytes, parameters);
    return sly_cuda_check(result, "to launch one of Sley's kernels");
}

static sley_status copy_bound(sly_gpu_queue *queue, void *to, const void *from, const sly_move *move)
{
    if (!sly_is_plain_run(move))
        return sly_gpu_copy(queue, to, from, move);
    return sly_cuda_check(sly_cu.cuMemcpyDtoDAsync_v2(address(to, move->to.offset), address(from, move->from.offset),
                                                      (size_t)move->run, queue->native),
                          "to copy");
}

static sley_status cuda_copy(void *queue, void *to, const void *from, const sly_move *move)
{
    sly_cu_context callers = sly_cuda_enter_queue(queue);
    return sly_cuda_leave(callers, copy_bound(queue, to, from, move));
}

static sley_status cuda_move_blocks(void *queue, void *to, const void *from, const sly_block_move *move)
{
    sly_cu_context callers = sly_cuda_enter_queue(queue);
    return sly_cuda_leave(callers, sly_gpu_move_blocks(queue, to, from, move));
}

static sly_cu_result set_memory(sly_cu_stream stream, sly_cu_address start, sley_index bytes, sly_pattern pattern)
{
    const size_t count = (size_t)(bytes / pattern.size);
    unsigned value = 0;
    memcpy(&value, pattern.bytes, (size_t)pattern.size);
    if (pattern.size == 1)
        return sly_cu.cuMemsetD8Async(start, (unsigned char)value, count, stream);
    if (pattern.size == 2)
        return sly_cu.cuMemsetD16Async(start, (unsigned short)value, count, stream);
    return sly_cu.cuMemsetD32Async(start, value, count, stream);
}

static sley_status fill_bound(sly_gpu_queue *queue, void *to, const sly_move *move, sly_pattern pattern)
{
    if (move->loops.rank == 0 && sizeof(unsigned) % (size_t)pattern.size == 0 && move->to.offset % pattern.size == 0)
        return sly_cuda_check(set_memory(queue->native, address(to, move->to.offset), move->run, pattern), "to fill");
    return sly_gpu_fill(queue, to, move, pattern);
}

static sley_status cuda_fill(void *queue, void *to, const sly_move *move, sly_pattern pattern)
{
    sly_cu_context callers = sly_cuda_enter_queue(queue);
    return sly_cuda_leave(callers, fill_bound(queue, to, move, pattern));
}

sley_status sly_cuda_run_grid(sly_gpu_queue *queue, const sly_grid_launch *work)
{
    const sly_launch *const launch = work->launch;
    const int count = launch->kernel->parameter_count;
    sly_cu_address pointers[SLEY_MAX_PARAMETERS_];
    const void *parameters[1 + SLY_MOST_EXTRAS + SLEY_MAX_PARAMETERS_];
    parameters[0] = &work->slots;
    for (int k = 0; k < count; k++) {
        const sly_argument *const argument = &launch->arguments[k];
        if (!argument->value)
            pointers[k] = address(argument->memory, sly_pointer_offset(&work->grid, launch, k));
        parameters[1 + k] = argument->value ? argument->value : &pointers[k];
    }
    for (int k = 0; k < work->extra_count; k++)
        parameters[1 + count + k] = &work->extras[k];
    if (work->starts_early)
        return sly_cuda_check(sly_cuda_launch_overlapping(queue, work, as_parameters(parameters)),
                              "to launch the kernel");
    if (work->grid.variant.has_teams)
        return sly_cuda_check(enqueue_teams(queue, work, parameters), "to launch the kernel");
    return sly_cuda_check(
        enqueue(queue, work->function, work->blocks, work->grid.threads_x, work->grid.threads_y, 0, parameters),
        "to launch the kernel");
}

static sley_status cuda_launch(void *queue, const sly_launch *launch)
{
    sly_cu_context callers = sly_cuda_enter_queue(queue);
    return sly_cuda_leave(callers, sly_gpu_launch(queue, launch));
}

static sley_status cuda_precompile_launch(void *state, const sly_launch *launch)
{
    sly_cu_context callers = sly_cuda_enter(state);
    return sly_cuda_leave(callers, sly_gpu_precompile_launch(state, launch));
}

static sley_status cuda_compute(void *queue, const sly_computation *job)
{
    sly_cu_context callers = sly_cuda_enter_queue(queue);
    return sly_cuda_leave(callers, sly_gpu_compute(queue, job));
}

static sley_status cuda_finish(void *state)
{
    const sly_gpu_queue *const queue = state;
    sly_cu_context callers = sly_cuda_enter_queue(queue);
    return sly_cuda_leave(callers, sly_cuda_check(sly_cu.cuStreamSynchronize(queue->native), "in queued work"));
}

const sly_backend sly_cuda_backend = {
    .name = "cuda",
    .numbered = true,
    .remedy = "install NVIDIA's driver, on a machine with an NVIDIA GPU",
    .count = sly_cuda_count,
    .open = sly_cuda_open,
    .check_alive = sly_cuda_check_alive,
    .open_queue = sly_cuda_open_queue,
    .allocate = sly_cuda_allocate,
    .resize = sly_cuda_resize,
    .release = sly_cuda_release,
    .pin = sly_cuda_pin,
    .unpin = sly_cuda_unpin,
    .is_pinned = sly_cuda_is_pinned,
    .commands = {cuda_write, cuda_read, cuda_copy, cuda_fill, cuda_move_blocks, cuda_launch, cuda_compute},
    .precompile = {.copy = sly_gpu_precompile_copy,
                   .move_blocks = sly_gpu_precompile_blocks,
                   .launch = cuda_precompile_launch},
    .explain = sly_gpu_explain,
    .plan_targets = sly_gpu_plan_targets,
    .finish = cuda_finish,
    .fetch = sly_cuda_fetch,
    .take_finding = sly_take_fault,
    .events = &sly_cuda_events,
    .graphs = &sly_cuda_graphs,
    .sharing = &sly_cuda_sharing,
    .fuser = &sly_gpu_fuser,
    .blas = &sly_cublas,
    .fft = &sly_cufft,
};
