#include "layout/shape.h"

#include "base/util.h"
#include "layout/record.h"

#include <stdio.h>
#include <string.h>

sly_phrase sly_describe_extent(const sley_extent *extent)
{
    sly_phrase phrase = {"("};
    size_t used = 1;
    for (int axis = 0; axis < extent->rank && axis < SLEY_MAX_RANK; axis++)
        used +=
            (size_t)snprintf(phrase.text + used, sizeof phrase.text - used, axis ? ", %jd" : "%jd", extent->size[axis]);
    phrase.text[used] = ')';
    return phrase;
}

bool sly_same_extent(const sley_extent *a, const sley_extent *b)
{
    if (a->rank != b->rank)
        return false;
    for (int axis = 0; axis < a->rank; axis++)
        if (a->size[axis] != b->size[axis])
            return false;
    return true;
}

sley_status sly_check_extent(const sley_extent *extent, sley_index unit, sley_index *total)
{
    const sley_index limit = (sley_index)1 << 62; /* leaves room to round up and to add two sizes */
    if (extent->rank < 0 || extent->rank > SLEY_MAX_RANK)
        return sly_fail(SLEY_ERROR_RANK, "rank %d is outside 0 to %d", extent->rank, SLEY_MAX_RANK);

    sley_index product = unit;
    bool empty = false;
    for (int axis = 0; axis < extent->rank; axis++) {
        const sley_index size = extent->size[axis];
        if (size < 0)
            return sly_fail(SLEY_ERROR_SIZE, "size %jd of axis %d is negative", size, axis);
        empty |= size == 0;
        if (size > 0 && (__builtin_mul_overflow(product, size, &product) || product >= limit))
            return sly_fail(SLEY_ERROR_SIZE, "extent %s overflows: it comes to 2^62 %s or more",
                            sly_describe_extent(extent).text, unit > 1 ? "bytes" : "elements");
    }
    *total = empty ? 0 : product;
    return SLEY_OK;
}

sley_index sly_element_count(const sley_extent *extent)
{
    uint64_t count = 1;
    for (int axis = 0; axis < extent->rank; axis++)
        count *= (uint64_t)extent->size[axis];
    return (sley_index)count;
}

static void set_row_major(sley_array *view, const sley_extent *extent)
{
    sley_index stride = 1;
    view->extent = sley_dims_(extent->rank, extent->size);
    memset(view->stride, 0, sizeof view->stride);
    for (int axis = extent->rank - 1; axis >= 0; axis--) {
        view->stride[axis] = stride;
        stride *= sly_max(extent->size[axis], 1);
    }
}

sley_array sly_row_major(sley_type type, const sley_extent *extent)
{
    sley_array view = {.type = type};
    const sly_record *const record = sly_find_record(type);
    if (record) {
        view.block_width = record->width;
        view.block_stride = (sley_index)record->width * type.size;
    }
    set_row_major(&view, extent);
    return view;
}

sley_status sly_storage_bytes(sley_type type, const sley_extent *extent, sley_index *bytes)
{
    sley_status status = sly_check_type(type);
    if (status == SLEY_OK)
        status = sly_check_extent(extent, type.size, bytes);
    if (status == SLEY_OK && type.record)
        *bytes = sly_round_up(*bytes, (sley_index)sly_find_record(type)->width * type.size);
    return status;
}

static bool has_sound_blocks(const sley_array *view)
{
    const sly_record *const record = sly_find_record(view->type);
    if (view->type.record)
        return record && view->block_width == record->width && view->block_offset == 0 &&
               view->block_stride == (sley_index)record->width * view->type.size;
    return sly_is_power_of_two(view->block_width) && sly_is_power_of_two(view->type.size) && view->type.size <= 8 &&
           view->block_offset >= 0 && view->block_offset < view->block_stride &&
           (sley_index)view->block_width * view->type.size <= view->block_stride - view->block_offset;
}

static bool find_bytes(const sley_array *view, sley_index lowest, sley_index highest, sly_range *bytes)
{
    const sly_blocking blocking = sly_blocking_of(view);
    const sley_index last_part = blocking.offset + ((sley_index)view->type.size << blocking.width_log);
    return lowest >= 0 && !__builtin_mul_overflow(highest >> blocking.width_log, blocking.stride, &bytes->end) &&
           !__builtin_add_overflow(bytes->end, last_part, &bytes->end) &&
           (bytes->begin = (lowest >> blocking.width_log) * blocking.stride + blocking.offset) >= 0;
}

__attribute__((noinline)) static bool find_any_footprint(const sley_array *view, sly_footprint *footprint)
{
    sley_index lowest = view->offset, highest = view->offset;
    bool bad = (unsigned)view->extent.rank > SLEY_MAX_RANK || view->type.size == 0 ||
               (view->block_width || view->type.record ? !has_sound_blocks(view)
                                                       : (uint64_t)view->block_offset >= view->type.size);
    bool empty = false;
    for (int axis = 0; !bad && axis < view->extent.rank; axis++) {
        const sley_index size = view->extent.size[axis];
        sley_index reach = 0;
        sley_index *const end = view->stride[axis] < 0 ? &lowest : &highest;
        empty |= size == 0;
        bad = size < 0 || (size > 0 && __builtin_mul_overflow(size - 1, view->stride[axis], &reach)) ||
              __builtin_add_overflow(*end, reach, end);
    }
    *footprint = (sly_footprint){{0, 0}, 0};
    if (bad || empty || !find_bytes(view, lowest, highest, &footprint->bytes))
        return !bad && empty;
    footprint->position_end = highest + 1;
    return true;
}

/* Every call comes here for each array, so the usual view has a path of its own: it has elements, no blocks and no
 * negative stride. */
static bool find_plain_footprint(const sley_array *view, sly_footprint *footprint)
{
    const sley_index element_size = view->type.size;
    sley_index end = view->offset, reach, end_byte;
    if ((unsigned)view->extent.rank > SLEY_MAX_RANK || element_size == 0 || view->block_width || view->type.record ||
        view->block_offset || end < 0)
        return false;
    for (int axis = 0; axis < view->extent.rank; axis++)
        if (view->extent.size[axis] <= 0 || view->stride[axis] < 0 ||
            __builtin_mul_overflow(view->extent.size[axis] - 1, view->stride[axis], &reach) ||
            __builtin_add_overflow(end, reach, &end))
            return false;
    if (__builtin_add_overflow(end, 1, &end) || __builtin_mul_overflow(end, element_size, &end_byte))
        return false;
    *footprint = (sly_footprint){{view->offset * element_size, end_byte}, end};
    return true;
}

bool sly_find_footprint(const sley_array *view, sly_footprint *footprint)
{
    return find_plain_footprint(view, footprint) || find_any_footprint(view, footprint);
}

bool sly_same_elements(const sley_array *a, const sley_array *b)
{
    return a->offset == b->offset && a->type.size == b->type.size && a->block_offset == b->block_offset &&
           a->block_width == b->block_width && sly_same_extent(&a->extent, &b->extent) &&
           memcmp(a->stride, b->stride, (size_t)a->extent.rank * sizeof *a->stride) == 0;
}

bool sly_is_row_major(const sley_array *view)
{
    sley_index stride = 1;
    for (int axis = view->extent.rank - 1; axis >= 0; axis--) {
        if (view->extent.size[axis] != 1 && view->stride[axis] != stride)
            return false;
        stride *= view->extent.size[axis];
    }
    return !sly_is_blocked(view);
}

void sly_add_first_axis(sley_array *view, sley_index size, sley_index stride)
{
    for (int axis = view->extent.rank++; axis > 0; axis--) {
        view->extent.size[axis] = view->extent.size[axis - 1];
        view->stride[axis] = view->stride[axis - 1];
    }
    view->extent.size[0] = size;
    view->stride[0] = stride;
}

/* From the last axis on, old axes that follow each other in memory join into one run, and each new axis takes its
 * share of the run. A new axis that would straddle two runs has no stride. */
bool sly_restride(sley_array *view, const sley_extent *extent)
{
    const sley_array old = *view;
    set_row_major(view, extent);
    if (sly_element_count(extent) == 0)
        return true;

    int unused = old.extent.rank;
    sley_index run = 1, stride = 1;
    for (int axis = extent->rank - 1; axis >= 0; axis--) {
        const sley_index size = extent->size[axis];
        while (run % size != 0) {
            unused--;
            if (run == 1)
                stride = old.stride[unused];
            else if (old.extent.size[unused] != 1 && old.stride[unused] != stride * run)
                return false;
            run *= old.extent.size[unused];
        }
        view->stride[axis] = stride;
        stride *= size;
        run /= size;
    }
    return true;
}

sley_array sly_next_box(const sley_array *view, sley_index first, sley_index limit)
{
    sley_array box = *view;
    bool whole_so_far = true; /* the box spans all of each later axis */
    for (int axis = view->extent.rank - 1; axis >= 0; axis--) {
        const sley_index size = view->extent.size[axis], index = first % size;
        box.offset += index * view->stride[axis];
        box.extent.size[axis] = whole_so_far ? sly_min(size - index, limit) : 1;
        whole_so_far = whole_so_far && box.extent.size[axis] == size;
        first /= size;
        limit /= size;
    }
    return box;
}
