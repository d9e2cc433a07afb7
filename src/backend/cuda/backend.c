/* The CUDA back end. An allocation's handle is its device address. */
#include "backend/cuda/memory.h"
#include "base/util.h"

#include <string.h>

enum { MAX_GRID_X = INT32_MAX, MAX_GRID_YZ = 65535 };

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
    sly_cu_context callers = sly_cuda_enter(gpu);
    const sly_cu_result result = sly_cu.cuMemcpyDtoHAsync_v2(host, address(memory, offset), (size_t)bytes, gpu->stream);
    return sly_cuda_leave(callers, finish_queue(gpu, result));
}

static sley_status launch_move(const sly_cuda *gpu, sly_move_launch *launch, void *to, const void *from)
{
    void *parameters[] = {&launch->loops, &to, &from, launch->pattern, &launch->pattern_words};
    return sly_cuda_check(sly_cu.cuLaunchKernel(launch->function, launch->blocks, 1, 1, SLY_MOVE_THREADS, 1, 1, 0,
                                                gpu->stream, parameters, NULL),
                          "to launch a copy or a fill");
}

static sley_status copy_bound(sly_cuda *gpu, void *to, const void *from, const sly_move *move)
{
    if (move->loops.rank == 0)
        return sly_cuda_check(sly_cu.cuMemcpyDtoDAsync_v2(address(to, move->to.offset),
                                                          address(from, move->from.offset), (size_t)move->run,
                                                          gpu->stream),
                              "to copy");
    sly_move_launch launch;
    const sley_status status = sly_prepare_copy(&gpu->mover, &launch, move);
    return status == SLEY_OK ? launch_move(gpu, &launch, to, from) : status;
}

static sley_status cuda_copy(void *state, void *to, const void *from, const sly_move *move)
{
    sly_cu_context callers = sly_cuda_enter(state);
    return sly_cuda_leave(callers, copy_bound(state, to, from, move));
}

static sley_status cuda_move_blocks(void *state, void *to, const void *from, const sly_block_move *move)
{
    sly_cuda *const gpu = state;
    sly_cu_context callers = sly_cuda_enter(gpu);
    sly_move_launch launch;
    const sley_status status = sly_prepare_block_move(&gpu->mover, &launch, move, from != NULL);
    return sly_cuda_leave(callers, status == SLEY_OK ? launch_move(gpu, &launch, to, from) : status);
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

    sley_status status = SLEY_OK;
    for (sley_index part = 0; status == SLEY_OK && part < sly_fill_parts(pattern); part++) {
        sly_move_launch launch;
        status = sly_prepare_fill(&gpu->mover, &launch, move, pattern, part);
        if (status == SLEY_OK)
            status = launch_move(gpu, &launch, to, NULL);
    }
    return status;
}

static sley_status cuda_fill(void *state, void *to, const sly_move *move, sly_pattern pattern)
{
    sly_cu_context callers = sly_cuda_enter(state);
    return sly_cuda_leave(callers, fill_bound(state, to, move, pattern));
}

/* Rows of blocks spill from y into z. Only a wide launch can need more than one grid. */
static sly_cu_result launch_grids(const sly_cuda *gpu, void *function, const sly_grid *grid, sly_words *words,
                                  void **parameters)
{
    const sley_index most_rows = (sley_index)MAX_GRID_YZ * MAX_GRID_YZ;
    sly_cu_result result = 0;
    for (sley_index y = 0; result == 0 && y < grid->blocks_y; y += most_rows) {
        const sley_index rows = sly_min(grid->blocks_y - y, most_rows), layers = sly_divide_up(rows, MAX_GRID_YZ);
        for (sley_index x = 0; result == 0 && x < grid->blocks_x; x += MAX_GRID_X) {
            if (grid->variant.wide) {
                words->wide[SLY_WORD_BLOCK_X] = x;
                words->wide[SLY_WORD_BLOCK_Y] = y;
            }
            result = sly_cu.cuLaunchKernel(function, (unsigned)sly_min(grid->blocks_x - x, MAX_GRID_X),
                                           (unsigned)sly_divide_up(rows, layers), (unsigned)layers, grid->threads_x,
                                           grid->threads_y, 1, 0, gpu->stream, parameters, NULL);
        }
    }
    return result;
}

static sley_status launch_bound(sly_cuda *gpu, const sly_launch *launch)
{
    sly_grid grid;
    void *function;
    const sley_status status = sly_prepare_launch(&gpu->loader, launch, &grid, &function);
    if (status != SLEY_OK)
        return status;

    /* Launches sweep to and fro, so that each starts with the data that the last one left in the L2 cache. */
    grid.backwards = !atomic_load_explicit(&gpu->went_backwards, memory_order_relaxed);
    atomic_store_explicit(&gpu->went_backwards, grid.backwards, memory_order_relaxed);

    sly_words words;
    sly_cu_address pointers[SLEY_MAX_PARAMETERS_];
    union {
        const void *given[1 + SLEY_MAX_PARAMETERS_];
        void *taken[1 + SLEY_MAX_PARAMETERS_]; /* the driver only reads through them */
    } parameters;
    sly_pack_words(&words, &grid, launch);
    parameters.given[0] = &words;
    for (int k = 0; k < launch->kernel->parameter_count; k++) {
        const sly_argument *const argument = &launch->arguments[k];
        if (!argument->value)
            pointers[k] = address(argument->memory, sly_pointer_offset(&grid, launch, k));
        parameters.given[1 + k] = argument->value ? argument->value : &pointers[k];
    }
    return sly_cuda_check(launch_grids(gpu, function, &grid, &words, parameters.taken), "to launch the kernel");
}

static sley_status cuda_launch(void *state, const sly_launch *launch)
{
    sly_cu_context callers = sly_cuda_enter(state);
    return sly_cuda_leave(callers, launch_bound(state, launch));
}

static sley_status cuda_wait(void *state)
{
    sly_cu_context callers = sly_cuda_enter(state);
    return sly_cuda_leave(callers, finish_queue(state, 0));
}

const sly_backend sly_cuda_backend = {
    .name = "cuda",
    .numbered = true,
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
