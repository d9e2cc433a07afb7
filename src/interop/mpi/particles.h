/* What migration and ghosts both start with. */
#ifndef SLY_MPI_PARTICLES_H
#define SLY_MPI_PARTICLES_H

#include "interop/mpi/regions.h"
#include "interop/mpi/route.h"

typedef struct sly_mpi_particles {
    sley_array *arrays;
    int count;
    sley_coordinates coordinates;
    const sley_box *box;
    sley_mpi_grid *grid;
    int holders[SLEY_MAX_DIMENSIONS]; /* the array that each axis's coordinates lie in */
} sly_mpi_particles;

/* Collective: checks the arguments, with a width of ghosts unless that is NULL, and fills in the holders. */
sley_status sly_mpi_check_particles(sley_status status, sly_mpi_particles *given, const double *width);

/* Whether a list of `count` of `what` is there. */
sley_status sly_mpi_check_list(const sley_array *list, int count, const char *what);

/* The same coordinates in other arrays, or in the same ones at another length. */
sley_coordinates sly_mpi_coordinates_in(const sley_array *arrays, const sly_mpi_particles *given);

/* Makes each particle's key for route.h. `first_away` gets the first that is outside this rank's region, or -1. */
sley_status sly_mpi_find_owners(sley_array *keys, sley_index *first_away, const sly_mpi_particles *given,
                                sly_temporaries *owner);

static inline sly_mpi_regions sly_mpi_regions_of(const sly_mpi_particles *given)
{
    return (sly_mpi_regions){given->box, given->grid, given->coordinates.axis[0].type};
}

#endif
