#include "backend/cuda/memory.h"

#include "base/util.h"

#include <string.h>

static const sley_index smallest_mapped = 32 * SLY_MIB;

/* Addresses cost no memory, but a process has only so many. Past this the pieces move to a new range. */
enum { ROOM_TO_GROW = 8 };

typedef struct piece {
    sly_cu_allocation allocation;
    size_t offset, size;
    struct piece *previous;
} piece;

typedef struct sly_cuda_range {
    sly_cu_address start;
    size_t reserved;
    piece *last;
    struct sly_cuda_range *next;
} range;

static size_t mapped_size(const range *block)
{
    return block->last ? block->last->offset + block->last->size : 0;
}

static sley_status explain(sly_cu_result result, sley_index bytes)
{
    size_t available = 0, total = 0;
    if (result == SLY_CUDA_ERROR_OUT_OF_MEMORY && sly_cu.cuMemGetInfo_v2(&available, &total) == 0)
        return sly_fail(SLEY_ERROR_MEMORY, "out of GPU memory: %jd bytes are wanted, and %zu of %zu are free", bytes,
                        available, total);
    return sly_cuda_check(result, "to allocate");
}

static sly_cu_result map(const sly_cuda *gpu, sly_cu_address start, const piece *part)
{
    const sly_cu_access access = {gpu->placement.location, SLY_CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    sly_cu_result result = sly_cu.cuMemMap(start + part->offset, part->size, 0, part->allocation, 0);
    if (result != 0)
        return result;
    result = sly_cu.cuMemSetAccess(start + part->offset, part->size, (const void *)&access, 1);
    if (result != 0)
        sly_cu.cuMemUnmap(start + part->offset, part->size);
    return result;
}

static void unmap(sly_cu_address start, const piece *first, const piece *end)
{
    for (const piece *part = first; part != end; part = part->previous)
        sly_cu.cuMemUnmap(start + part->offset, part->size);
}

/* Maps the same pieces into a larger range. Queued work still has the old addresses, so it must finish first. */
static sly_cu_result widen(const sly_cuda *gpu, range *block, size_t size)
{
    const size_t reserved =
        (size_t)sly_round_up(sly_min((sley_index)size * ROOM_TO_GROW, gpu->memory_size), gpu->granule);
    sly_cu_address start = 0;
    sly_cu_result result = sly_cu.cuMemAddressReserve(&start, reserved, 0, 0, 0);
    if (result != 0)
        return result;
    const piece *part = block->last;
    while (part && (result = map(gpu, start, part)) == 0)
        part = part->previous;
    if (result == 0 && block->last)
        result = sly_cuda_finish_all(gpu);

    const range unused = result == 0 ? *block : (range){.start = start, .reserved = reserved};
    unmap(unused.start, block->last, part);
    if (unused.reserved > 0)
        sly_cu.cuMemAddressFree(unused.start, unused.reserved);
    if (result == 0) {
        block->start = start;
        block->reserved = reserved;
    }
    return result;
}

static sley_status extend(const sly_cuda *gpu, range *block, sley_index wanted)
{
    const size_t size = (size_t)sly_round_up(wanted, gpu->granule);
    if (wanted > gpu->memory_size)
        return explain(SLY_CUDA_ERROR_OUT_OF_MEMORY, wanted);
    piece *const part = malloc(sizeof *part);
    if (!part)
        return sly_out_of_memory();
    *part = (piece){0, mapped_size(block), size - mapped_size(block), block->last};

    sly_cu_result result = sly_cu.cuMemCreate(&part->allocation, part->size, (const void *)&gpu->placement, 0);
    const bool is_created = result == 0;
    if (result == 0 && size > block->reserved)
        result = widen(gpu, block, size);
    if (result == 0)
        result = map(gpu, block->start, part);
    if (result == 0) {
        block->last = part;
        return SLEY_OK;
    }
    if (is_created)
        sly_cu.cuMemRelease(part->allocation);
    free(part);
    return explain(result, (sley_index)(size - mapped_size(block)));
}

/* Gives back the pieces that lie wholly beyond `kept` bytes. A fault is permanent, so the next call reports it. */
static void cut(const sly_cuda *gpu, range *block, size_t kept)
{
    sly_cuda_finish_all(gpu);
    while (block->last && block->last->offset >= kept) {
        piece *const part = block->last;
        block->last = part->previous;
        unmap(block->start, part, part->previous);
        sly_cu.cuMemRelease(part->allocation);
        free(part);
    }
}

static void destroy(const sly_cuda *gpu, range *block)
{
    cut(gpu, block, 0);
    if (block->reserved > 0)
        sly_cu.cuMemAddressFree(block->start, block->reserved);
    free(block);
}

/* A range is out of the list while a call works on it. NULL if the memory is not mapped. */
static range *take_range(sly_cuda *gpu, const void *memory)
{
    sly_lock_mutex(&gpu->range_lock);
    range **link = &gpu->ranges;
    while (*link && (*link)->start != (uintptr_t)memory)
        link = &(*link)->next;
    range *const block = *link;
    if (block)
        *link = block->next;
    sly_unlock_mutex(&gpu->range_lock);
    return block;
}

static void put_range(sly_cuda *gpu, range *block, void **memory)
{
    memcpy(memory, &block->start, sizeof block->start);
    sly_lock_mutex(&gpu->range_lock);
    block->next = gpu->ranges;
    gpu->ranges = block;
    sly_unlock_mutex(&gpu->range_lock);
}

static sley_status allocate_bound(sly_cuda *gpu, sley_index bytes, void **memory)
{
    if (gpu->granule == 0 || bytes < smallest_mapped) {
        sly_cu_address start = 0;
        const sley_status status = explain(sly_cu.cuMemAlloc_v2(&start, (size_t)bytes), bytes);
        memcpy(memory, &start, sizeof start);
        return status;
    }
    range *const block = calloc(1, sizeof *block);
    if (!block)
        return sly_out_of_memory();
    const sley_status status = extend(gpu, block, bytes);
    if (status == SLEY_OK)
        put_range(gpu, block, memory);
    else
        destroy(gpu, block);
    return status;
}

sley_status sly_cuda_allocate(void *state, sley_index bytes, void **memory)
{
    sly_cu_context callers = sly_cuda_enter(state);
    return sly_cuda_leave(callers, allocate_bound(state, bytes, memory));
}

sley_status sly_cuda_resize(void *state, void **memory, sley_index *bytes, sley_index wanted)
{
    range *const block = *bytes >= smallest_mapped ? take_range(state, *memory) : NULL;
    if (!block)
        return SLEY_ERROR_UNSUPPORTED;
    sly_cu_context callers = sly_cuda_enter(state);
    sley_status status = SLEY_OK;
    if ((size_t)wanted > mapped_size(block))
        status = extend(state, block, wanted);
    else
        cut(state, block, (size_t)wanted);
    *bytes = (sley_index)mapped_size(block);
    put_range(state, block, memory);
    return sly_cuda_leave(callers, status);
}

void sly_cuda_release(void *state, void *memory, sley_index bytes)
{
    sly_cuda *const gpu = state;
    sly_cu_context callers = sly_cuda_enter(gpu);
    range *const block = bytes >= smallest_mapped ? take_range(gpu, memory) : NULL;
    if (block) {
        destroy(gpu, block);
    } else {
        sly_cuda_finish_all(gpu);
        sly_cu.cuMemFree_v2((uintptr_t)memory);
    }
    sly_cuda_leave(callers, SLEY_OK);
}

sley_status sly_cuda_pin(void *state, sley_index bytes, void **host, void **handle)
{
    sly_cu_context callers = sly_cuda_enter(state);
    const sly_cu_result result = sly_cu.cuMemHostAlloc(host, (size_t)bytes, SLY_CU_MEMHOSTALLOC_PORTABLE);
    *handle = NULL;
    return sly_cuda_leave(callers,
                          result == SLY_CUDA_ERROR_OUT_OF_MEMORY
                              ? sly_fail(SLEY_ERROR_MEMORY, "out of pinned host memory: %jd bytes are wanted", bytes)
                              : sly_cuda_check(result, "to pin host memory"));
}

void sly_cuda_unpin(void *state, void *host, void *handle)
{
    sly_cu_context callers = sly_cuda_enter(state);
    (void)handle;
    sly_cuda_finish_all(state);
    sly_cu.cuMemFreeHost(host);
    sly_cuda_leave(callers, SLEY_OK);
}

bool sly_cuda_is_pinned(void *state, const void *host, sley_index bytes)
{
    unsigned wanted[] = {SLY_CU_POINTER_ATTRIBUTE_MEMORY_TYPE, SLY_CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                         SLY_CU_POINTER_ATTRIBUTE_RANGE_SIZE};
    unsigned type = 0;
    sly_cu_address start = 0;
    size_t size = 0;
    sly_cu_context callers = sly_cuda_enter(state);
    const sly_cu_result result =
        sly_cu.cuPointerGetAttributes(SLY_LENGTH(wanted), wanted, (void *[]){&type, &start, &size}, (uintptr_t)host);
    sly_cuda_leave(callers, SLEY_OK);
    return result == 0 && type == SLY_CU_MEMORYTYPE_HOST && (uintptr_t)host + (size_t)bytes <= start + size;
}
