/* The host's side of particle_kernels.h, for the same type `real`. */
#ifndef SLY_MPI_REAL_LAUNCHES_H
#define SLY_MPI_REAL_LAUNCHES_H

#include "interop/mpi/particle_kernels.h"

static side side_of(const sley_box *box, int axis)
{
    const double period = box->periodic[axis] ? box->high[axis] - box->low[axis] : 0;
    return (side){(real)box->low[axis], (real)box->high[axis], (real)period};
}

static sley_array along(const sley_coordinates *particles, int axis)
{
    return particles->axis[axis < particles->dimensions ? axis : 0];
}

static sley_status launch_find_owners(sley_array keys, sley_array firsts, const sley_coordinates *particles,
                                      sley_array targets, const sley_box *box)
{
    sides all = {0};
    for (int axis = 0; axis < particles->dimensions; axis++)
        all.along[axis] = side_of(box, axis);
    return find_owners(keys.extent, keys, along(particles, 0), along(particles, 1), along(particles, 2), targets, all,
                       sley_project(firsts, 0), sley_project(firsts, 1));
}

static sley_status launch_take_inside(sley_array coordinates, const sley_box *box, int axis)
{
    return take_inside(coordinates.extent, coordinates, side_of(box, axis));
}

static sley_status launch_list_ghosts(const sly_mpi_ghost_list *list, sley_array start,
                                      const sley_coordinates *particles, sley_array targets)
{
    return list_ghosts(particles->axis[0].extent, list->sources, list->keys, list->shifts, start, along(particles, 0),
                       along(particles, 1), along(particles, 2), targets);
}

static sley_status launch_gather_shifted(sley_array to, sley_array from, sley_array rows, sley_array shifts)
{
    return gather_shifted(to.extent, to, from, rows, shifts);
}

#endif
