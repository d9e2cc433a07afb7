/* Views of an array's bytes as another type. */
#include "array/view.h"
#include "runtime/diagnostics/failed.h"
#include "runtime/memory/use.h"

#include <sley/view.h>

static sley_status refuse(const sley_array *view, sley_type type, const char *why)
{
    return sly_fail(SLEY_ERROR_LAYOUT, "this %s view of %s can't be seen as %s: %s",
                    sly_describe_extent(&view->extent).text, sly_describe_array(view, NULL).text,
                    sly_describe_type(type).text, why);
}

static sley_status resize_elements(sley_array *view, sley_type type)
{
    const sley_array old = *view;
    const int last = old.extent.rank - 1;
    if (sly_is_blocked(view))
        return refuse(&old, type, "it lies in blocks, so the size of its elements is fixed");
    if (last < 0 || (old.extent.size[last] > 1 && old.stride[last] != 1))
        return refuse(&old, type, "it has no last axis of adjacent elements");
    if (old.extent.size[last] * old.type.size % type.size != 0)
        return refuse(&old, type, "its rows are no whole number of those");
    for (int axis = 0; axis < last; axis++) {
        if (old.extent.size[axis] > 1 && old.stride[axis] * old.type.size % type.size != 0)
            return refuse(&old, type, "its rows are no whole number of those apart");
        view->stride[axis] = old.extent.size[axis] > 1 ? old.stride[axis] * old.type.size / type.size : 0;
    }
    view->extent.size[last] = old.extent.size[last] * old.type.size / type.size;
    view->stride[last] = 1;
    view->offset = sly_first_byte(&old) / type.size;
    view->block_offset = sly_first_byte(&old) % type.size;
    view->block_stride = view->block_width = 0;
    return SLEY_OK;
}

/* Sley's own allocations suit every type. Wrapped memory starts wherever the program has it. */
static sley_status check_alignment(const sley_array *view, sley_type type)
{
    sly_use use = {.view = view, .mode = SLY_READS};
    const sley_status status = sly_lock(&use, 1);
    if (status != SLEY_OK)
        return status;
    const uintptr_t start = sly_wraps_host_memory(use.buffer) ? (uintptr_t)use.buffer->home.memory : 0;
    const uintptr_t first =
        (uintptr_t)(sly_is_blocked(view) ? view->block_offset | view->block_stride : sly_first_byte(view));
    const bool is_aligned = sly_is_empty(&use) || (start | first) % type.alignment == 0;
    return sly_unlock(
        &use, 1,
        is_aligned
            ? SLEY_OK
            : refuse(view, type,
                     sly_phrase_of("it, or its array, doesn't start at a multiple of %d bytes", type.alignment).text));
}

static sley_status reinterpret(sley_array *view, sley_type type)
{
    sley_status status = sly_start_view(view);
    if (status == SLEY_OK)
        status = sly_check_type(type);
    if (status == SLEY_OK && (type.record || (view->type.record && sly_is_blocked(view))))
        status = sly_fail(SLEY_ERROR_TYPE, "%s can't be seen as %s: use sley_raw_blocks, sley_field_view or a copy",
                          sly_describe_type(view->type).text, sly_describe_type(type).text);
    if (status == SLEY_OK)
        status = check_alignment(view, type);
    if (status == SLEY_OK && type.size != view->type.size)
        status = resize_elements(view, type);
    if (status == SLEY_OK && !sly_is_blocked(view))
        view->block_stride = view->block_width = 0;
    view->type = type;
    return status;
}

sley_array sley_reinterpret_as(sley_type type, sley_array array)
{
    return sly_report_array("sley_reinterpret", reinterpret(&array, type), &array);
}
