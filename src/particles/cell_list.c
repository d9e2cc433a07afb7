/* A cell list's three arrays are parts of one, so that one copy renews them all. */
#include "base/error.h"
#include "layout/type.h"
#include "particles/binning.h"
#include "particles/coordinates.h"

#include <sley/sley.h>

#include <math.h>

static const double most_cells = 1 << 30;

static sley_status cut_box(sley_cell_grid *grid, const sley_coordinates *particles, const sley_box *box,
                           const double *widths)
{
    const sley_type type = particles->axis[0].type;
    double cells = 1;
    *grid = (sley_cell_grid){particles->dimensions, .adjacent = 1, .size = {1, 1, 1}};
    for (int axis = 0; axis < particles->dimensions; axis++) {
        sley_status status = sly_check_side(box, axis, type);
        if (status == SLEY_OK)
            status = sly_check_length(widths[axis], sly_phrase_of("the width along axis %d", axis).text, type);
        if (status != SLEY_OK)
            return status;
        const double size = fmax(floor((box->high[axis] - box->low[axis]) / widths[axis]), 1);
        cells *= size;
        grid->size[axis] = (int32_t)fmin(size, most_cells);
        grid->periodic[axis] = box->periodic[axis];
        grid->adjacent *= 3;
    }
    if (cells <= most_cells)
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_SIZE, "the box has %.3g cells of those widths, but a cell list has at most 2^30", cells);
}

static sley_cell_list list_in(sley_array storage, sley_cell_grid grid, sley_index count)
{
    return (sley_cell_list){sley_slice(storage, 0, 2 * count, sley_count(storage) - 2 * count, 1),
                            sley_slice(storage, 0, 0, count, 1), sley_slice(storage, 0, count, count, 1), grid,
                            storage};
}

static sley_status fill_list(const sley_cell_list *list, const sley_coordinates *particles, const sley_box *box,
                             sly_temporaries *owner)
{
    sly_bins bins;
    sley_status status = sly_start_bins(&bins, particles, owner);
    for (int axis = 0; axis < particles->dimensions; axis++)
        bins.axes[SLY_AXES - particles->dimensions + axis] =
            (sly_binned_axis){box->low[axis], box->high[axis], box->high[axis] - box->low[axis], list->grid.size[axis],
                              .is_periodic = box->periodic[axis]};
    bins.order = list->order;
    bins.start = list->start;
    if (status == SLEY_OK)
        status = sly_locate_particles(&bins, owner);
    if (status == SLEY_OK)
        status = sley_copy(list->cell, bins.cells);
    return status == SLEY_OK ? sly_sort_particles(&bins, owner) : status;
}

static sley_status build(sley_cell_list *list, const sley_coordinates *particles, const sley_box *box,
                         const double *widths)
{
    sley_cell_grid grid;
    if (!list || !box || !widths)
        return sly_fail(SLEY_ERROR_ARGUMENT, "the pointer to the list, the box or the widths is NULL");
    sley_status status = sly_check_coordinates(particles);
    if (status == SLEY_OK)
        status = cut_box(&grid, particles, box, widths);
    if (status != SLEY_OK)
        return status;

    sly_temporaries owner = {0};
    const sley_index count = sley_count(particles->axis[0]);
    const sley_index cells = (sley_index)grid.size[0] * grid.size[1] * grid.size[2];
    sley_array storage = sley_create_as(sley_type_of(int32_t), sley_dims(2 * count + cells + 1));
    const sley_cell_list made = list_in(storage, grid, count);
    status = sley_status_of(storage);
    if (status == SLEY_OK)
        status = sly_destroy_temporaries(&owner, fill_list(&made, particles, box, &owner));

    const bool has_same_sizes = sley_count(list->order) == count && sley_count(list->start) == cells + 1;
    if (status == SLEY_OK)
        status = has_same_sizes ? sley_copy(list->sley_storage_, storage) : sley_destroy(&list->sley_storage_);
    if (status == SLEY_OK && !has_same_sizes) {
        *list = made;
        return SLEY_OK;
    }
    if (status == SLEY_OK)
        list->grid = grid;
    (void)sley_destroy(&storage);
    return status;
}

sley_status sley_build_cell_list(sley_cell_list *list, sley_coordinates particles, const sley_box *box,
                                 const double *widths)
{
    return SLY_COMPOUND_CALL(build(list, &particles, box, widths));
}

static sley_status destroy(sley_cell_list *list)
{
    if (!list)
        return sly_fail(SLEY_ERROR_ARGUMENT, "the pointer is NULL");
    const sley_status status = sley_destroy(&list->sley_storage_);
    if (status == SLEY_OK)
        *list = (sley_cell_list){0};
    return status;
}

sley_status sley_destroy_cell_list(sley_cell_list *list)
{
    return SLY_COMPOUND_CALL(destroy(list));
}
