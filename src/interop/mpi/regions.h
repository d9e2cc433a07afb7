/* The ranks' regions of a box, as tables for kernels.
 *
 * A table of targets has a row for each of three axes. In it, in rising order, is each block or periodic image of a
 * block that particles may go to, as four reals: the coordinates that it takes, from its low to before its high, what
 * to add to those, and its share of the key of route.h. Rows are filled up with targets that take nothing. */
#ifndef SLY_MPI_REGIONS_H
#define SLY_MPI_REGIONS_H

#include "interop/mpi/grid.h"
#include "particles/temporaries.h"

#define SLY_TARGET_LOW 0
#define SLY_TARGET_HIGH 1
#define SLY_TARGET_SHIFT 2
#define SLY_TARGET_KEY 3

typedef struct sly_mpi_regions {
    const sley_box *box;
    const sley_mpi_grid *grid;
    sley_type type; /* of the coordinates */
} sly_mpi_regions;

/* The blocks themselves, so that each coordinate inside the box has one target. */
sley_status sly_mpi_list_blocks(sley_array *targets, const sly_mpi_regions *regions, sly_temporaries *owner);

/* Those that want ghosts from this rank's region. */
sley_status sly_mpi_list_neighbours(sley_array *targets, const sly_mpi_regions *regions, double width,
                                    sly_temporaries *owner);

#endif
