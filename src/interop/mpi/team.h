/* A communicator of the library's own, and how memory reaches it. */
#ifndef SLY_MPI_TEAM_H
#define SLY_MPI_TEAM_H

#include "interop/mpi/call.h"

#include <string.h>

/* Bytes that MPI can read and write: the device's own if it is direct, else pinned. */
typedef struct sly_mpi_buffer {
    sley_array bytes;
    char *address;
    const char *device;
    bool is_direct;
} sly_mpi_buffer;

struct sley_mpi_team {
    MPI_Comm communicator;
    int rank, size;
    int forced;       /* SLEY_MPI_DIRECT, or -1 */
    bool takes_cuda;  /* what MPI says */
    sley_index piece; /* the most bytes in a message, unless one element has more */
    bool is_grids;
    sly_mpi_buffer buffers[2]; /* for pieces that leave, and that arrive */
};

/* Collective. Fills in a team, over a duplicate. A team that has failed to open can still be closed. */
sley_status sly_mpi_open_team(sley_mpi_team *team, MPI_Comm communicator);
sley_status sly_mpi_close_team(sley_mpi_team *team);

/* `role` is the argument's name. */
sley_status sly_mpi_check_rank(const sley_mpi_team *team, int rank, const char *role);

/* Whether a call can now read the view, or write it. */
sley_status sly_mpi_check_view(sley_array view, int use);

/* Whether MPI gets a buffer of this size in the current device's own memory. */
bool sly_mpi_is_direct_for(const sley_mpi_team *team, sley_index bytes);

/* Whether it gets the address of an array's own elements. */
bool sly_mpi_works_in_place(const sley_mpi_team *team);

/* Gives the buffer at least so many bytes, for the current device. It keeps no contents. */
sley_status sly_mpi_reserve(sly_mpi_buffer *buffer, sley_index bytes, const sley_mpi_team *team);

/* Waits until MPI may read the buffer, or write it. It knows nothing of queues, so all work on the memory must be over:
 * the packing, or the last unpacking. */
sley_status sly_mpi_hand_over(const sly_mpi_buffer *buffer, bool receives);

/* Starts a message of at most a piece. On error the request is null. */
sley_status sly_mpi_post(MPI_Request *request, bool sends, void *address, sley_index bytes, int partner, int tag,
                         const sley_mpi_team *team);

/* The bytes from `start` on, as a row-major view with the extent and plain type of `like`. */
sley_array sly_mpi_packed(sley_array bytes, sley_index start, sley_array like);

/* A record's struct, or any other type itself. */
static inline sley_type sly_mpi_plain(sley_type type)
{
    type.record = 0;
    return type;
}

static inline sley_index sly_mpi_bytes_of(sley_array view)
{
    return sley_count(view) * view.type.size;
}

static inline bool sly_mpi_same_extent(sley_extent a, sley_extent b)
{
    return a.rank == b.rank && memcmp(a.size, b.size, (size_t)a.rank * sizeof *a.size) == 0;
}

/* The piece of a view that starts at row-major position `first`. Views of one type and extent are cut alike. */
sley_array sly_mpi_piece_of(sley_array view, sley_index first, const sley_mpi_team *team);

/* At least the bytes of any piece. */
sley_index sly_mpi_piece_bytes(sley_array view, const sley_mpi_team *team);

/* A rank that fails sends an empty message in place of its elements, so that nobody waits for ever. */
bool sly_mpi_is_empty(const MPI_Status *arrival);

#endif
