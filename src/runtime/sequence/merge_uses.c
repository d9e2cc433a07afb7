#include "runtime/sequence/merge_uses.h"

#include "base/util.h"
#include "layout/region.h"

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int compare_views(const sley_array *a, const sley_array *b)
{
    const uint64_t keys[][2] = {{a->id, b->id},
                                {(uint64_t)a->offset, (uint64_t)b->offset},
                                {(uint64_t)a->block_offset, (uint64_t)b->block_offset},
                                {(uint64_t)a->block_width, (uint64_t)b->block_width},
                                {a->type.size, b->type.size},
                                {(uint64_t)a->extent.rank, (uint64_t)b->extent.rank}};
    int order = 0;
    for (int k = 0; order == 0 && k < SLY_LENGTH(keys); k++)
        order = compare_numbers(keys[k][0], keys[k][1]);
    const size_t bytes = (size_t)a->extent.rank * sizeof(sley_index);
    order = order ? order : memcmp(a->extent.size, b->extent.size, bytes);
    return order ? order : memcmp(a->stride, b->stride, bytes);
}

/* A call is taken to read before it writes. */
static int compare_times(const sly_recorded_use *a, const sly_recorded_use *b)
{
    const int order = compare_numbers(a->order, b->order);
    return order ? order : compare_numbers(a->mode, b->mode);
}

static int compare_memories(const sly_recorded_use *a, const sly_recorded_use *b)
{
    const int order = compare_numbers(a->view.id, b->view.id);
    return order ? order : compare_numbers((uintptr_t)a->memory, (uintptr_t)b->memory);
}

static int by_memory_and_time(const void *first, const void *second)
{
    const int order = compare_memories(first, second);
    return order ? order : compare_times(first, second);
}

static int by_view_and_time(const void *first, const void *second)
{
    const sly_recorded_use *const a = first, *const b = second;
    const int order = compare_views(&a->view, &b->view);
    return order ? order : by_memory_and_time(a, b);
}

/* As sly_lock_sorted wants them. */
static int by_lock(const void *first, const void *second)
{
    const sly_recorded_use *const a = first, *const b = second;
    const int order = compare_numbers((uintptr_t)a->buffer, (uintptr_t)b->buffer);
    return order ? order : compare_numbers(b->mode, a->mode);
}

/* Views without gaps that are replaced stand for any later use within their bytes, which then needs no upload. */
static sley_status drop_covered_uses(sly_recorded_use *uses, size_t *count)
{
    sly_range_tree replaced = {0};
    sley_status status = SLEY_OK;
    size_t kept = 0;
    qsort(uses, *count, sizeof *uses, by_memory_and_time);
    for (size_t k = 0; status == SLEY_OK && k < *count; k++) {
        sly_footprint footprint;
        (void)sly_find_footprint(&uses[k].view, &footprint);
        if (kept > 0 && compare_memories(&uses[kept - 1], &uses[k]) != 0)
            sly_tree_free(&replaced);
        if (sly_tree_covers(&replaced, footprint.bytes))
            continue;
        if (uses[k].mode == SLY_REPLACES && sly_is_dense(&uses[k].view, footprint.bytes) &&
            (status = sly_tree_reserve(&replaced, 1)) == SLEY_OK)
            sly_tree_add(&replaced, &(sly_range_set){&footprint.bytes, 1, 0});
        uses[kept++] = uses[k];
    }
    sly_tree_free(&replaced);
    *count = kept;
    return status;
}

/* The first use of a view says whether its old elements matter. */
static size_t merge_uses(sly_recorded_use *uses, size_t count)
{
    size_t kept = 0;
    qsort(uses, count, sizeof *uses, by_view_and_time);
    for (size_t k = 0; k < count; k++) {
        sly_recorded_use *const last = &uses[kept - (kept > 0)];
        if (kept == 0 || compare_views(&last->view, &uses[k].view) != 0 || last->memory != uses[k].memory) {
            uses[kept++] = uses[k];
        } else if (last->mode == SLY_READS && uses[k].mode != SLY_READS) {
            last->mode = SLY_UPDATES;
            last->view.flags = uses[k].view.flags;
        }
    }
    qsort(uses, kept, sizeof *uses, by_lock);
    return kept;
}

static size_t drop_uses_of_temporaries(sly_recorded_use *uses, size_t count)
{
    size_t kept = 0;
    for (size_t k = 0; k < count; k++)
        if (uses[k].buffer)
            uses[kept++] = uses[k];
    return kept;
}

sley_status sly_merge_uses(sly_recorded_use *uses, size_t *count)
{
    *count = drop_uses_of_temporaries(uses, *count);
    const sley_status status = *count > 0 ? drop_covered_uses(uses, count) : SLEY_OK;
    if (status == SLEY_OK && *count > 0)
        *count = merge_uses(uses, *count);
    return status;
}
