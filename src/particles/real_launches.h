/* The host's side of kernels.h, for the same type `real`. */
#ifndef SLY_PARTICLES_REAL_LAUNCHES_H
#define SLY_PARTICLES_REAL_LAUNCHES_H

#include "particles/kernels.h"

#include <float.h>

_Static_assert((int)BATCH <= (int)SLY_SEARCH_PADDING, "a batch may start at the last particle");

/* Two places and a distance each err by under 2 units in the last place of the axis's length, and the tests on the way
 * by a few of the cutoff's. */
static grid_axis axis_of(const sly_binned_axis *axis, double cutoff)
{
    const double epsilon = sizeof(real) == sizeof(float) ? FLT_EPSILON : DBL_EPSILON;
    const double scale = axis->cells / axis->length, reach = cutoff * scale * (1 + 16 * epsilon);
    return (grid_axis){.low = (real)axis->low,
                       .high = (real)axis->high,
                       .length = (real)axis->length,
                       .period = axis->is_periodic ? (real)axis->length : (real)INFINITY,
                       .scale = (real)scale,
                       .reach = (real)reach,
                       .margin = (real)(8 * epsilon * axis->cells),
                       .inverse_reach = (real)(1 / reach),
                       .cells = axis->cells,
                       .is_periodic = axis->is_periodic,
                       .repeats = axis->repeats};
}

static grid grid_of(const sly_bins *bins, double cutoff)
{
    return (grid){axis_of(&bins->axes[0], cutoff), axis_of(&bins->axes[1], cutoff), axis_of(&bins->axes[2], cutoff),
                  (real)cutoff * (real)cutoff};
}

static sley_status launch_bound(sley_array extremes, sley_array first_lost, const sly_bins *bins)
{
    return bound_particles(sley_dims(bins->coordinates.extent.size[1]), bins->coordinates, sley_project(extremes, 0),
                           sley_project(extremes, 1), sley_project(extremes, 2), sley_project(extremes, 3),
                           sley_project(extremes, 4), sley_project(extremes, 5), first_lost);
}

static sley_status launch_locate(const sly_bins *bins)
{
    return locate_particles(bins->order.extent, bins->cells, bins->wide_cells, bins->order, bins->coordinates,
                            grid_of(bins, 1));
}

static sley_status launch_arrange(const sly_search *search)
{
    return arrange_particles(search->order.extent, search->sorted, search->order, search->bins.coordinates);
}

static sley_status launch_search(sley_array neighbours, sley_array start, const sly_search *search)
{
    const sly_bins *const bins = &search->bins;
    const search_job job = {neighbours,
                            search->kept,
                            search->sorted,
                            search->order,
                            bins->start,
                            bins->wide_cells,
                            grid_of(bins, search->cutoff),
                            search->is_half};
    return find_neighbours(bins->order.extent, start, job);
}

#endif
