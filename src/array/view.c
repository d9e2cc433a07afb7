#include "array/view.h"

#include "runtime/diagnostics/failed.h"
#include "runtime/memory/use.h"

#include <sley/view.h>

sley_status sly_start_view(sley_array *view)
{
    view->flags &= (uint16_t)~SLEY_ARRAY_OWNER;
    return sly_check_array(view);
}

static sly_phrase describe_axis(const sley_array *view, int axis)
{
    return sly_phrase_of("axis %d of %.120s (size %jd)", axis, sly_describe_array(view, NULL).text,
                         view->extent.size[axis]);
}

static sley_status check_index(const sley_array *view, int axis, sley_index index)
{
    if (index >= 0 && index < view->extent.size[axis])
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_RANGE, "index %jd is outside %s", index, describe_axis(view, axis).text);
}

static sley_status check_rank(const sley_array *view, const sley_extent *list, const char *name)
{
    if (list->rank == view->extent.rank)
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_RANK, "the %s has rank %d, but %s has rank %d", name, list->rank,
                    sly_describe_array(view, NULL).text, view->extent.rank);
}

static sley_status narrow_axis(sley_array *view, int axis, sley_index start, sley_index count, sley_index step)
{
    const sley_index size = view->extent.size[axis];
    sley_index last = start;
    if (count < 0)
        return sly_fail(SLEY_ERROR_SIZE, "size %jd for axis %d is negative", count, axis);

    /* An empty view may start one step past the end. */
    const sley_index lowest_empty_start = step < 0 ? -1 : 0;
    bool inside = start >= lowest_empty_start && start <= size;
    if (count > 0)
        inside = start >= 0 && start < size && !__builtin_mul_overflow(count - 1, step, &last) &&
                 !__builtin_add_overflow(start, last, &last) && last >= 0 && last < size;
    if (!inside)
        return sly_fail(SLEY_ERROR_RANGE, "%jd indices from %jd%s reach outside %s", count, start,
                        step == 1 ? "" : sly_phrase_of(" in steps of %jd", step).text, describe_axis(view, axis).text);

    view->extent.size[axis] = count;
    if (count > 0)
        view->offset += start * view->stride[axis];
    if (count > 1)
        view->stride[axis] *= step;
    return SLEY_OK;
}

sley_status sly_element_view(sley_array *view, const sley_extent *index)
{
    sley_status status = sly_start_view(view);
    if (status == SLEY_OK)
        status = check_rank(view, index, "list of indices");
    for (int axis = 0; status == SLEY_OK && axis < index->rank; axis++) {
        status = check_index(view, axis, index->size[axis]);
        if (status == SLEY_OK)
            view->offset += index->size[axis] * view->stride[axis];
    }
    view->extent.rank = 0;
    return status;
}

static sley_status project(sley_array *view, sley_index index)
{
    sley_status status = sly_start_view(view);
    if (status == SLEY_OK && view->extent.rank == 0)
        status = sly_fail(SLEY_ERROR_RANK, "%s has rank 0, so no axis to fix", sly_describe_array(view, NULL).text);
    if (status == SLEY_OK)
        status = check_index(view, 0, index);
    if (status != SLEY_OK)
        return status;

    view->offset += index * view->stride[0];
    const int rank = --view->extent.rank;
    for (int axis = 0; axis <= rank; axis++) {
        view->extent.size[axis] = axis < rank ? view->extent.size[axis + 1] : 0;
        view->stride[axis] = axis < rank ? view->stride[axis + 1] : 0;
    }
    return SLEY_OK;
}

static sley_status section(sley_array *view, const sley_extent *origin, const sley_extent *extent)
{
    sley_status status = sly_start_view(view);
    if (status == SLEY_OK)
        status = check_rank(view, origin, "origin");
    if (status == SLEY_OK)
        status = check_rank(view, extent, "extent");
    for (int axis = 0; status == SLEY_OK && axis < view->extent.rank; axis++)
        status = narrow_axis(view, axis, origin->size[axis], extent->size[axis], 1);
    return status;
}

static sley_status slice(sley_array *view, int axis, sley_index start, sley_index count, sley_index step)
{
    const sley_status status = sly_start_view(view);
    if (status != SLEY_OK)
        return status;
    if (axis < 0 || axis >= view->extent.rank)
        return sly_fail(SLEY_ERROR_RANK, "%s has rank %d, so no axis %d", sly_describe_array(view, NULL).text,
                        view->extent.rank, axis);
    if (step == 0)
        return sly_fail(SLEY_ERROR_ARGUMENT, "the step is 0");
    return narrow_axis(view, axis, start, count, step);
}

sley_status sly_transpose(sley_array *view)
{
    const sley_status status = sly_start_view(view);
    const sley_array old = *view;
    for (int axis = 0; status == SLEY_OK && axis < old.extent.rank; axis++) {
        view->extent.size[axis] = old.extent.size[old.extent.rank - 1 - axis];
        view->stride[axis] = old.stride[old.extent.rank - 1 - axis];
    }
    return status;
}

static sley_status permute(sley_array *view, const sley_extent *axes)
{
    sley_status status = sly_start_view(view);
    if (status == SLEY_OK)
        status = check_rank(view, axes, "list of axes");
    const sley_array old = *view;
    bool is_taken[SLEY_MAX_RANK] = {0};
    for (int k = 0; status == SLEY_OK && k < old.extent.rank; k++) {
        const sley_index axis = axes->size[k];
        if (axis < 0 || axis >= old.extent.rank || is_taken[axis])
            return sly_fail(SLEY_ERROR_ARGUMENT, "%s does not name each of the axes 0 to %d once",
                            sly_describe_extent(axes).text, old.extent.rank - 1);
        is_taken[axis] = true;
        view->extent.size[k] = old.extent.size[axis];
        view->stride[k] = old.stride[axis];
    }
    return status;
}

static sley_status broadcast(sley_array *view, const sley_extent *extent)
{
    const sley_extent old = view->extent;
    sley_index bytes;
    sley_status status = sly_start_view(view);
    if (status == SLEY_OK)
        status = sly_check_extent(extent, view->type.size, &bytes);
    if (status != SLEY_OK)
        return status;
    while (view->extent.rank < extent->rank)
        sly_add_first_axis(view, 1, 0);
    for (int axis = 0; axis < view->extent.rank; axis++) {
        if (old.rank > extent->rank || (view->extent.size[axis] != 1 && view->extent.size[axis] != extent->size[axis]))
            return sly_fail(old.rank > extent->rank ? SLEY_ERROR_RANK : SLEY_ERROR_SIZE,
                            "%s has extent %s, which can't be broadcast to %s", sly_describe_array(view, NULL).text,
                            sly_describe_extent(&old).text, sly_describe_extent(extent).text);
        if (view->extent.size[axis] != extent->size[axis])
            view->stride[axis] = 0;
        view->extent.size[axis] = extent->size[axis];
    }
    view->flags |= SLEY_ARRAY_READ_ONLY | SLEY_ARRAY_BROADCAST;
    return SLEY_OK;
}

static sley_status reshape(sley_array *view, const sley_extent *extent)
{
    const sley_extent old = view->extent;
    sley_index bytes;
    sley_status status = sly_start_view(view);
    if (status == SLEY_OK)
        status = sly_check_extent(extent, view->type.size, &bytes);
    if (status != SLEY_OK)
        return status;
    if (sly_element_count(extent) != sly_element_count(&old))
        return sly_fail(SLEY_ERROR_SIZE, "extent %s has %jd elements, but %s has %jd", sly_describe_extent(extent).text,
                        sly_element_count(extent), sly_describe_array(view, NULL).text, sly_element_count(&old));
    if (!sly_restride(view, extent))
        return sly_fail(SLEY_ERROR_LAYOUT, "this %s view of %s can't become %s without a copy",
                        sly_describe_extent(&old).text, sly_describe_array(view, NULL).text,
                        sly_describe_extent(extent).text);
    return SLEY_OK;
}

sley_array sley_project(sley_array array, sley_index index)
{
    return sly_report_array(__func__, project(&array, index), &array);
}

sley_array sley_section(sley_array array, sley_extent origin, sley_extent extent)
{
    return sly_report_array(__func__, section(&array, &origin, &extent), &array);
}

sley_array sley_slice(sley_array array, int axis, sley_index start, sley_index count, sley_index step)
{
    return sly_report_array(__func__, slice(&array, axis, start, count, step), &array);
}

sley_array sley_transpose(sley_array array)
{
    return sly_report_array(__func__, sly_transpose(&array), &array);
}

sley_array sley_permute(sley_array array, sley_extent axes)
{
    return sly_report_array(__func__, permute(&array, &axes), &array);
}

sley_array sley_broadcast(sley_array array, sley_extent extent)
{
    return sly_report_array(__func__, broadcast(&array, &extent), &array);
}

sley_array sley_reshape(sley_array array, sley_extent extent)
{
    return sly_report_array(__func__, reshape(&array, &extent), &array);
}
