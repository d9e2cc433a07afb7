/* Sending chosen rows of arrays to other ranks, for particles and their ghosts.
 *
 * Rows are sorted by a key, which counts the blocks from this rank's to their destination in row-major order, going
 * round at the end of each axis. So 0 is this rank, whose rows never leave the device. They arrive in the order of
 * their senders' keys. */
#ifndef SLY_MPI_ROUTE_H
#define SLY_MPI_ROUTE_H

#include "interop/mpi/grid.h"

typedef struct sly_mpi_partner {
    int rank;
    sley_index sent, received; /* rows */
} sly_mpi_partner;

typedef struct sly_mpi_route {
    sley_array rows;                   /* int32_t: the source of each that is sent, by key */
    sley_index own, leaving, arriving; /* the rows that this rank sends to itself, to others, and gets from others */
    int partner_count;
    sly_mpi_partner *partners; /* those other ranks, by key */
} sly_mpi_route;

/* Collective. Sorts the keys, and makes `rows` of their old positions. Always follow with sly_mpi_free_route. */
sley_status sly_mpi_plan_route(sly_mpi_route *route, sley_status status, sley_array keys, sley_mpi_grid *grid);
void sly_mpi_free_route(sly_mpi_route *route);

/* What goes in one message to each partner: an array's rows, or all of the coordinates. */
typedef struct sly_mpi_cargo {
    int parts;
    sley_array to[SLEY_MAX_DIMENSIONS], from[SLEY_MAX_DIMENSIONS]; /* `to` has a row for each that is received */
    const sley_array *shifts; /* NULL, or a row for each part with what to add to each element sent */
} sly_mpi_cargo;

/* Collective. */
sley_status sly_mpi_send_cargo(sley_status status, const sly_mpi_cargo *cargo, int count, const sly_mpi_route *route,
                               sley_mpi_team *team);

static inline sley_array sly_mpi_rows_of(sley_array view, sley_index first, sley_index count)
{
    return sley_slice(view, 0, first, count, 1);
}

static inline sley_index sly_mpi_row_length(sley_array view)
{
    view.extent.size[0] = 1;
    return sley_count(view);
}

#endif
