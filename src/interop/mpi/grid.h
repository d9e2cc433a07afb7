/* A box cut into blocks, and where a rank's views lie in it. */
#ifndef SLY_MPI_GRID_H
#define SLY_MPI_GRID_H

#include "interop/mpi/team.h"

struct sley_mpi_grid {
    sley_mpi_team team; /* its communicator is Cartesian */
    sley_extent extent;
    sley_mpi_grid_options options; /* with the defaults filled in */
    sley_mpi_block own;
};

/* The rank so many blocks away from `place` along each axis, or MPI_PROC_NULL. */
int sly_mpi_neighbour(const sley_mpi_grid *grid, const int *place, const int *steps);

/* The first cell of the block at this place along an axis, or after the last one the number of cells. */
sley_index sly_mpi_block_origin(const sley_mpi_grid *grid, int axis, int place);

/* A part's place in the whole, with the part's leading axes. */
typedef struct sly_mpi_window {
    sley_extent whole, origin, extent;
} sly_mpi_window;

/* Where the part of any rank lies, given this rank's. */
sly_mpi_window sly_mpi_window_of(sley_array part, const sley_mpi_grid *grid, int rank);

/* Collective: whether every rank has no error so far, and a part that it can use so, of the same whole. */
sley_status sly_mpi_agree_on_part(sley_status status, sley_array part, int use, const sley_mpi_grid *grid);

/* The width of a field's halo along each of its axes, which is 0 for the leading ones. */
sley_status sly_mpi_find_widths(sley_extent *widths, sley_array field, const sley_mpi_grid *grid);

#endif
