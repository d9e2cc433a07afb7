/* The CUDA back end. An allocation's handle is its device address. */
#include "backend/cuda/memory.h"
#include "backend/gpu/faults.h"
#include "base/util.h"

#include <string.h>

static sly_cu_address address(const void *memory, sley_index offset)
{
    return (uintptr_t)memory + (uint64_t)offset;
}

static sley_status finish_queue(const sly_cuda *gpu, sly_cu_result result)
{
    return sly_cuda_check(result == 0 ? sly_cu.cuStreamSynchronize(gpu->stream) : result, "in queued work");
}

static sley_status cuda_write(void *state, void *memory, sley_index offset, const void *host, sley_index bytes)
{
    const sly_cuda *const gpu = state;
    sly_cu_context callers = sly_cuda_enter(gpu);
    const sly_cu_result result = sly_cu.cuMemcpyHtoDAsync_v2(address(memory, offset), host, (size_t)bytes, gpu->stream);
    return sly_cuda_leave(callers, finish_queue(gpu, result));
}

static sley_status cuda_read(void *state, void *host, const void *memory, sley_index offset, sley_index bytes)
{
    const sly_cuda *const gpu = state;
    const sley_status status = sly_take_fault(state);
    if (status != SLEY_OK)
        return status;
    sly_cu_context callers = sly_cuda_enter(gpu);
    const sly_cu_result result = sly_cu.cuMemcpyDtoHAsync_v2(host, address(memory, offset), (size_t)bytes, gpu->stream);
    return sly_cuda_leave(callers, finish_queue(gpu, result));
}

static sly_cu_result queue(const sly_gpu *gpu, void *function, const unsigned blocks[3], unsigned threads_x,
                           unsigned threads_y, const void **given)
{
    const union {
        const void **given;
        void **taken; /* the driver only reads through them */
    } parameters = {given};
    return sly_cu.cuLaunchKernel(function, blocks[0], blocks[1], blocks[2], threads_x, threads_y, 1, 0,
                                 ((const sly_cuda *)gpu)->stream, parameters.taken, NULL);
}

sley_status sly_cuda_run_move(sly_gpu *gpu, const sly_move_launch *launch, void *to, const void *from)
{
    const void *parameters[] = {&launch->loops, &to, &from, launch->pattern, &launch->pattern_words};
    return sly_cuda_check(
        queue(gpu, launch->function, (const unsigned[]){launch->blocks, 1, 1}, gpu->limits.threads, 1, parameters),
        "to launch a copy or a fill");
}

static sley_status copy_bound(sly_cuda *gpu, void *to, const void *from, const sly_move *move)
{
    if (move->loops.rank == 0)
        return sly_cuda_check(sly_cu.cuMemcpyDtoDAsync_v2(address(to, move->to.offset),
                                                          address(from, move->from.offset), (size_t)move->run,
                                                          gpu->stream),
                              "to copy");
    return sly_gpu_copy(&gpu->common, to, from, move);
}

static sley_status cuda_copy(void *state, void *to, const void *from, const sly_move *move)
{
    sly_cu_context callers = sly_cuda_enter(state);
    return sly_cuda_leave(callers, copy_bound(state, to, from, move));
}

static sley_status cuda_move_blocks(void *state, void *to, const void *from, const sly_block_move *move)
{
    sly_cu_context callers = sly_cuda_enter(state);
    return sly_cuda_leave(callers, sly_gpu_move_blocks(state, to, from, move));
}

static sly_cu_result set_memory(const sly_cuda *gpu, sly_cu_address start, sley_index bytes, sly_pattern pattern)
{
    const size_t count = (size_t)(bytes / pattern.size);
    unsigned value = 0;
    memcpy(&value, pattern.bytes, (size_t)pattern.size);
    return pattern.size == 1   ? sly_cu.cuMemsetD8Async(start, (unsigned char)value, count, gpu->stream)
           : pattern.size == 2 ? sly_cu.cuMemsetD16Async(start, (unsigned short)value, count, gpu->stream)
                               : sly_cu.cuMemsetD32Async(start, value, count, gpu->stream);
}

static sley_status fill_bound(sly_cuda *gpu, void *to, const sly_move *move, sly_pattern pattern)
{
    if (move->loops.rank == 0 && sizeof(unsigned) % (size_t)pattern.size == 0 && move->to.offset % pattern.size == 0)
        return sly_cuda_check(set_memory(gpu, address(to, move->to.offset), move->run, pattern), "to fill");
    return sly_gpu_fill(&gpu->common, to, move, pattern);
}

static sley_status cuda_fill(void *state, void *to, const sly_move *move, sly_pattern pattern)
{
    sly_cu_context callers = sly_cuda_enter(state);
    return sly_cuda_leave(callers, fill_bound(state, to, move, pattern));
}

sley_status sly_cuda_run_grid(sly_gpu *gpu, const sly_grid_launch *work)
{
    const sly_launch *const launch = work->launch;
    const int count = launch->kernel->parameter_count;
    sly_cu_address pointers[SLEY_MAX_PARAMETERS_];
    const void *parameters[3 + SLEY_MAX_PARAMETERS_];
    parameters[0] = &work->words;
    for (int k = 0; k < count; k++) {
        const sly_argument *const argument = &launch->arguments[k];
        if (!argument->value)
            pointers[k] = address(argument->memory, sly_pointer_offset(&work->grid, launch, k));
        parameters[1 + k] = argument->value ? argument->value : &pointers[k];
    }
    for (int k = 0; k < work->extra_count; k++)
        parameters[1 + count + k] = &work->extras[k];
    return sly_cuda_check(
        queue(gpu, work->function, work->blocks, work->grid.threads_x, work->grid.threads_y, parameters),
        "to launch the kernel");
}

static sley_status cuda_launch(void *state, const sly_launch *launch)
{
    sly_cu_context callers = sly_cuda_enter(state);
    return sly_cuda_leave(callers, sly_gpu_launch(state, launch));
}

static sley_status cuda_wait(void *state)
{
    sly_cu_context callers = sly_cuda_enter(state);
    const sley_status status = sly_take_fault(state);
    return sly_cuda_leave(callers, status == SLEY_OK ? finish_queue(state, 0) : status);
}

const sly_backend sly_cuda_backend = {
    .name = "cuda",
    .numbered = true,
    .remedy = "install NVIDIA's driver, on a machine with an NVIDIA GPU",
    .count = sly_cuda_count,
    .open = sly_cuda_open,
    .allocate = sly_cuda_allocate,
    .resize = sly_cuda_resize,
    .release = sly_cuda_release,
    .write = cuda_write,
    .read = cuda_read,
    .copy = cuda_copy,
    .fill = cuda_fill,
    .move_blocks = cuda_move_blocks,
    .launch = cuda_launch,
    .wait = cuda_wait,
};
