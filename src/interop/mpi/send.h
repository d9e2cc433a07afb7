/* Moving a view from one rank to another. */
#ifndef SLY_MPI_SEND_H
#define SLY_MPI_SEND_H

#include "interop/mpi/team.h"

/* Either rank may be MPI_PROC_NULL, and its view is then ignored. The other ranks are answered whatever fails here. */
sley_status sly_mpi_move(sley_array destination, int from, sley_array source, int to, sley_mpi_team *team);

static inline sley_status sly_mpi_send(sley_array source, int to, sley_mpi_team *team)
{
    return sly_mpi_move((sley_array){0}, MPI_PROC_NULL, source, to, team);
}

static inline sley_status sly_mpi_receive(sley_array destination, int from, sley_mpi_team *team)
{
    return sly_mpi_move(destination, from, (sley_array){0}, MPI_PROC_NULL, team);
}

#endif
