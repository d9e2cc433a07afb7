/* A halo's plan, which halo_plan.c makes and halo.c carries out.
 *
 * Each neighbouring rank gets one message, with every field's cells for every direction in which that rank lies. One
 * sequence packs them all and another unpacks them, so on CUDA each is a single launch of a graph. */
#ifndef SLY_MPI_HALO_H
#define SLY_MPI_HALO_H

#include "interop/mpi/team.h"

enum { SLY_MPI_DIRECTIONS = 27 };

typedef struct sly_mpi_link {
    int rank;
    sley_index bytes;          /* the same each way */
    sly_mpi_buffer buffers[2]; /* what leaves, and what arrives */
    sley_array on_device;      /* where cells are packed, unless that is in the buffers */
} sly_mpi_link;

struct sley_mpi_halo {
    sley_mpi_team team;
    sly_mpi_link links[SLY_MPI_DIRECTIONS];
    int link_count;
    sley_sequence pack, unpack;

    int piece_count;       /* of all messages, each way */
    MPI_Request *requests; /* the arriving pieces, then the leaving */
    MPI_Status *arrivals;

    enum { SLY_MPI_IDLE, SLY_MPI_PACKING, SLY_MPI_POSTED, SLY_MPI_ARRIVED } stage;
    sley_event packed, unpacked;
    sly_mpi_verdict verdict; /* of this exchange, kept for its end */
};

/* Ends an exchange that was begun. */
sley_status sly_mpi_end_halo(sley_mpi_halo *halo);

#endif
