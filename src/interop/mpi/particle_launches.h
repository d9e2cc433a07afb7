/* The launches of particle_kernels.h, which floats.c and doubles.c each build for their type. */
#ifndef SLY_MPI_PARTICLE_LAUNCHES_H
#define SLY_MPI_PARTICLE_LAUNCHES_H

#include "interop/mpi/regions.h"

typedef struct sly_mpi_ghost_list {
    sley_array sources, keys, shifts; /* the last has a row for each of three axes */
} sly_mpi_ghost_list;

typedef struct sly_mpi_launches {
    /* `firsts` gets the first particle that is not finite, and the first that is not in its region, or INT32_MAX. */
    sley_status (*find_owners)(sley_array keys, sley_array firsts, const sley_coordinates *particles,
                               sley_array targets, const sley_box *box);
    sley_status (*take_inside)(sley_array coordinates, const sley_box *box, int axis);

    /* If the list is empty, it writes each particle's number of ghosts to `start`. */
    sley_status (*list_ghosts)(const sly_mpi_ghost_list *list, sley_array start, const sley_coordinates *particles,
                               sley_array targets);
    sley_status (*gather_shifted)(sley_array to, sley_array from, sley_array rows, sley_array shifts);
} sly_mpi_launches;

extern const sly_mpi_launches sly_mpi_float_launches, sly_mpi_double_launches;

static inline const sly_mpi_launches *sly_mpi_launches_for(sley_type type)
{
    return type.scalar == SLEY_FLOAT32 ? &sly_mpi_float_launches : &sly_mpi_double_launches;
}

#endif
