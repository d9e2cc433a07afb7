#include "interop/mpi/particles.h"

#include "interop/mpi/particle_launches.h"

#include <stdio.h>

sley_status sly_mpi_check_list(const sley_array *list, int count, const char *what)
{
    if (count < 0)
        return sly_mpi_fail(SLEY_ERROR_SIZE, "the count of %s is %d", what, count);
    return count > 0 && !list ? sly_mpi_fail(SLEY_ERROR_ARGUMENT, "the pointer to the %s is NULL", what) : SLEY_OK;
}

static sley_status check_box(const sly_mpi_particles *given, const double *width)
{
    const sley_mpi_grid *const grid = given->grid;
    const int dimensions = given->coordinates.dimensions;
    const sley_status status =
        given->box ? sley_check_particles_(&given->coordinates, given->box, width) : sly_mpi_missing("box");
    if (status != SLEY_OK)
        return status;
    if (dimensions != grid->extent.rank)
        return sly_mpi_fail(SLEY_ERROR_RANK, "the particles have %d coordinates each, but the grid has extent %s",
                            dimensions, sley_describe_extent_(grid->extent).text);
    for (int axis = 0; axis < dimensions; axis++) {
        const bool is_in_box = given->box->periodic[axis];
        if (is_in_box != grid->options.periodic[axis])
            return sly_mpi_fail(SLEY_ERROR_ARGUMENT, "axis %d is periodic in the %s, but not in the %s", axis,
                                is_in_box ? "box" : "grid", is_in_box ? "grid" : "box");
    }
    return SLEY_OK;
}

static sley_status check_array(const sly_mpi_particles *given, int k)
{
    sley_array *const array = &given->arrays[k];
    const sley_index particles = sley_count(given->coordinates.axis[0]);
    sley_status status = sly_mpi_check_view(*array, SLEY_READ | SLEY_WRITE);
    if (status == SLEY_OK)
        status = sley_reserve(array, 0); /* which takes only an owner that can grow */
    if (status != SLEY_OK)
        return status;
    for (int earlier = 0; earlier < k; earlier++)
        if (given->arrays[earlier].id == array->id)
            return sly_mpi_fail(SLEY_ERROR_ARGUMENT, "arrays %d and %d are the same", earlier, k);
    if (array->extent.size[0] == particles)
        return SLEY_OK;
    return sly_mpi_fail(SLEY_ERROR_SIZE, "array %d has %jd rows, but there are coordinates for %jd particles", k,
                        array->extent.size[0], particles);
}

/* From one of the array's rows to the next, in a view's positions. Those of a field count its records. */
static sley_index row_stride(sley_array view, sley_array array)
{
    const sley_index length = sly_mpi_row_length(array);
    return array.block_width > 0 ? length : length * array.type.size / view.type.size;
}

/* Whether each of the view's elements lies in the array's row of the same number, at the same place. */
static bool follows_rows(sley_array view, sley_array array)
{
    if (view.id != array.id || view.block_width != array.block_width)
        return false;
    const sley_index stride = row_stride(view, array);
    if (array.block_width == 0 && stride * view.type.size != sly_mpi_row_length(array) * array.type.size)
        return false;
    return view.offset >= 0 && view.offset < stride && (view.extent.size[0] <= 1 || view.stride[0] == stride);
}

static sley_status find_holder(sly_mpi_particles *given, int axis)
{
    for (int k = 0; k < given->count; k++) {
        if (follows_rows(given->coordinates.axis[axis], given->arrays[k])) {
            given->holders[axis] = k;
            return SLEY_OK;
        }
    }
    return sly_mpi_fail(SLEY_ERROR_ARGUMENT,
                        "the coordinates along axis %d must be a field or a column of one of the arrays", axis);
}

sley_status sly_mpi_check_particles(sley_status status, sly_mpi_particles *given, const double *width)
{
    char sides[200] = "";
    if (status == SLEY_OK)
        status = check_box(given, width);
    if (status == SLEY_OK)
        status = sly_mpi_check_list(given->arrays, given->count, "arrays");
    for (int k = 0; status == SLEY_OK && k < given->count; k++)
        status = check_array(given, k);
    for (int axis = 0; status == SLEY_OK && axis < given->coordinates.dimensions; axis++) {
        const size_t used = strlen(sides);
        (void)snprintf(sides + used, sizeof sides - used, "%s[%.17g, %.17g)", axis > 0 ? " x " : "",
                       given->box->low[axis], given->box->high[axis]);
        status = find_holder(given, axis);
    }
    if (status != SLEY_OK)
        return sly_mpi_agree(given->grid->team.communicator, status);
    char ghosts[64] = "";
    if (width)
        (void)snprintf(ghosts, sizeof ghosts, " and width %.17g", *width);
    return sly_mpi_agree_on(given->grid->team.communicator, status, "%s coordinates in the box %s%s",
                            sley_type_name(given->coordinates.axis[0].type), sides, ghosts);
}

sley_coordinates sly_mpi_coordinates_in(const sley_array *arrays, const sly_mpi_particles *given)
{
    sley_coordinates found = given->coordinates;
    for (int axis = 0; axis < found.dimensions; axis++) {
        const sley_array holder = arrays[given->holders[axis]];
        sley_array *const view = &found.axis[axis];
        view->id = holder.id;
        view->flags = 0;
        view->extent.size[0] = holder.extent.size[0];
        view->stride[0] = row_stride(*view, holder);
    }
    return found;
}

sley_status sly_mpi_find_owners(sley_array *keys, sley_index *first_away, const sly_mpi_particles *given,
                                sly_temporaries *owner)
{
    const sly_mpi_regions regions = sly_mpi_regions_of(given);
    const sley_array firsts = sly_create_temporary(owner, sley_type_of(int32_t), sley_dims(2));
    int32_t first[2] = {INT32_MAX, INT32_MAX};
    sley_array targets;
    *keys = sly_create_temporary(owner, sley_type_of(int32_t), given->coordinates.axis[0].extent);
    sley_status status = sly_mpi_list_blocks(&targets, &regions, owner);
    if (status == SLEY_OK)
        status =
            sly_mpi_launches_for(regions.type)->find_owners(*keys, firsts, &given->coordinates, targets, given->box);
    if (status == SLEY_OK)
        status = sley_download(first, 2, firsts);
    *first_away = first[1] == INT32_MAX ? -1 : first[1];
    if (status == SLEY_OK && first[0] != INT32_MAX)
        return sly_mpi_fail(SLEY_ERROR_RANGE, "particle %d has a coordinate that is not finite", first[0]);
    return status;
}
