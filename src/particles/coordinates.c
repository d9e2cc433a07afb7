#include "particles/coordinates.h"

#include "base/error.h"
#include "layout/shape.h"
#include "layout/type.h"
#include "runtime/diagnostics/failed.h"
#include "runtime/memory/use.h"

#include <sley/detail/companion.h>
#include <sley/view.h>

static const sley_index most_particles = INT32_MAX - 64;

static bool is_real(sley_type type)
{
    return type.scalar == SLEY_FLOAT32 || type.scalar == SLEY_FLOAT64;
}

static sley_status check_dimensions(sley_index dimensions)
{
    if (dimensions >= 1 && dimensions <= SLEY_MAX_DIMENSIONS)
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_SIZE, "the particles have %jd coordinates each, but they must have 1 to %d", dimensions,
                    SLEY_MAX_DIMENSIONS);
}

static sley_status check_axis(const sley_coordinates *particles, int axis)
{
    const sley_array *const view = &particles->axis[axis], *const first = &particles->axis[0];
    const sley_status status = sley_status_of(*view);
    if (status != SLEY_OK)
        return status;
    if (!is_real(view->type) || view->type.lanes != 1)
        return sly_fail(SLEY_ERROR_TYPE, "the coordinates along axis %d hold %s, but they must hold float or double",
                        axis, sly_describe_type(view->type).text);
    if (view->type.scalar != first->type.scalar)
        return sly_fail(SLEY_ERROR_TYPE, "the coordinates along axis %d hold %s, but those along axis 0 hold %s", axis,
                        sley_type_name(view->type), sley_type_name(first->type));
    if (view->extent.rank != 1)
        return sly_fail(SLEY_ERROR_RANK, "the coordinates along axis %d have extent %s, but they must have rank 1",
                        axis, sly_describe_extent(&view->extent).text);
    if (view->extent.size[0] != first->extent.size[0])
        return sly_fail(SLEY_ERROR_SIZE, "there are %jd coordinates along axis %d, but %jd along axis 0",
                        view->extent.size[0], axis, first->extent.size[0]);
    if (view->extent.size[0] >= most_particles)
        return sly_fail(SLEY_ERROR_SIZE, "there are %jd particles, but there must be fewer than 2^31 - 64",
                        view->extent.size[0]);
    return SLEY_OK;
}

sley_status sly_check_coordinates(const sley_coordinates *particles)
{
    sley_status status = check_dimensions(particles->dimensions);
    for (int axis = 0; status == SLEY_OK && axis < particles->dimensions; axis++)
        status = check_axis(particles, axis);
    return status;
}

sley_status sly_check_length(double length, const char *name, sley_type type)
{
    const double least = sly_is_single(type) ? 1e-18 : 1e-150, most = sly_is_single(type) ? 1e18 : 1e150;
    if (length >= least && length <= most)
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_ARGUMENT, "%s is %g, but for %s coordinates it must be from %g to %g", name, length,
                    sley_type_name(type), least, most);
}

sley_status sly_check_side(const sley_box *box, int axis, sley_type type)
{
    const double low = box->low[axis], high = box->high[axis];
    const sly_phrase name = sly_phrase_of("the box's side along axis %d, from %g to %g,", axis, low, high);
    const sley_status status = sly_check_length(high - low, name.text, type);
    if (status == SLEY_OK && sly_is_single(type) && (float)low == (float)high)
        return sly_fail(SLEY_ERROR_ARGUMENT, "%s is too short for floats to tell its ends apart", name.text);
    return status;
}

static sley_status check_particles(const sley_coordinates *particles, const sley_box *box, const double *width)
{
    sley_status status = sly_check_coordinates(particles);
    for (int axis = 0; status == SLEY_OK && axis < particles->dimensions; axis++)
        status = sly_check_side(box, axis, particles->axis[0].type);
    return status == SLEY_OK && width ? sly_check_length(*width, "the width", particles->axis[0].type) : status;
}

sley_status sley_check_particles_(const sley_coordinates *particles, const sley_box *box, const double *width)
{
    return SLY_COMPOUND_CALL(check_particles(particles, box, width));
}

static sley_coordinates finish(const char *call, sley_status status, const sley_coordinates *found)
{
    if (sly_end_compound_call(call, status) == SLEY_OK)
        return *found;
    sly_set_old_cause(sley_error());
    const sley_array failed = sly_report_array(call, status, &found->axis[0]);
    return (sley_coordinates){SLEY_MAX_DIMENSIONS, {failed, failed, failed}};
}

sley_coordinates sley_field_coordinates_(sley_array records, sley_type record, sley_index offset, sley_type scalar,
                                         int dimensions)
{
    sley_coordinates found = {.dimensions = dimensions};
    sly_begin_compound_call();
    sley_status status = check_dimensions(dimensions);
    for (int axis = 0; status == SLEY_OK && axis < dimensions; axis++) {
        found.axis[axis] = sley_field_view_(records, record, offset + axis * (sley_index)scalar.size, scalar);
        status = check_axis(&found, axis);
    }
    return finish("sley_field_coordinates", status, &found);
}

static sley_status find_columns(sley_coordinates *found, sley_array rows)
{
    sley_status status = sley_status_of(rows);
    if (status != SLEY_OK)
        return status;
    const bool has_vectors = rows.type.lanes > 1;
    if (!is_real(rows.type))
        return sly_fail(SLEY_ERROR_TYPE, "%s holds %s, but it must hold floats, doubles or short vectors of them",
                        sly_describe_array(&rows, NULL).text, sly_describe_type(rows.type).text);
    if (rows.extent.rank != (has_vectors ? 1 : 2))
        return sly_fail(SLEY_ERROR_RANK, "%s has extent %s of %s, but it must have %s for each particle",
                        sly_describe_array(&rows, NULL).text, sly_describe_extent(&rows.extent).text,
                        sley_type_name(rows.type), has_vectors ? "one vector" : "a row");

    const sley_index dimensions = has_vectors ? sly_min(rows.type.lanes, SLEY_MAX_DIMENSIONS) : rows.extent.size[1];
    if (has_vectors)
        rows = sley_reinterpret_as(sly_scalar_type((sley_scalar)rows.type.scalar),
                                   sley_reshape(rows, sley_dims(rows.extent.size[0], 1)));
    status = check_dimensions(dimensions);
    found->dimensions = (int)dimensions;
    for (int axis = 0; status == SLEY_OK && axis < dimensions; axis++) {
        found->axis[axis] = sley_project(sley_transpose(rows), axis);
        status = check_axis(found, axis);
    }
    return status;
}

sley_coordinates sley_row_coordinates(sley_array rows)
{
    sley_coordinates found = {0};
    sly_begin_compound_call();
    return finish(__func__, find_columns(&found, rows), &found);
}
