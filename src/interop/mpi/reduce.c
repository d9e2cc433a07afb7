/* Reductions over the ranks. MPI's own may add in any order, and even give each rank different bits. Here values go up
 * a binomial tree, whose pairs are those of sley_reduce, and the result comes back down. The CPU does the combining, so
 * every type and operator means what it does on one rank. */
#include "interop/mpi/team.h"

enum { TAG = 8 };

/* Three runs of host memory, each as long as a piece: this rank's values, a child's, and their combination. */
typedef struct workspace {
    char *memory;
    sley_array bytes;
} workspace;

static sley_status open_workspace(workspace *room, sley_index piece_bytes)
{
    enum { ALIGNMENT = 128 };
    const sley_index size = (3 * piece_bytes / ALIGNMENT + 1) * ALIGNMENT;
    room->memory = aligned_alloc(ALIGNMENT, (size_t)size);
    if (!room->memory)
        return sly_mpi_out_of_memory();
    room->bytes = sley_wrap((uint8_t *)room->memory, size);
    return sley_status_of(room->bytes);
}

static sley_status combine_pair(const workspace *room, sley_array piece, sley_op op)
{
    const sley_index count = sley_count(piece), bytes = sly_mpi_bytes_of(piece);
    const sley_queue callers = sley_current_queue();
    piece.type.record = 0;
    const sley_array runs =
        sley_reshape(sley_reinterpret_as(piece.type, sley_slice(room->bytes, 0, 0, 3 * bytes, 1)), sley_dims(3, count));
    sley_status status = sley_use_device("cpu");
    if (status == SLEY_OK)
        status = sley_reduce_axes(sley_project(runs, 2), sley_slice(runs, 0, 0, 2, 1), sley_dims(0), op);
    if (status == SLEY_OK)
        memcpy(room->memory, room->memory + 2 * bytes, (size_t)bytes);
    return sly_mpi_first(status, sley_use_queue(callers));
}

/* How a piece has fared. Any rank's error reaches rank 0 on the way up, and the others on the way down. */
typedef struct fate {
    sley_status status; /* this rank's own */
    bool is_lost;       /* to an error anywhere */
} fate;

static void note(fate *piece, sley_status status)
{
    piece->status = sly_mpi_first(piece->status, status);
    piece->is_lost |= status != SLEY_OK;
}

static void pass(fate *piece, const char *values, int bytes, int to, const sley_mpi_team *team)
{
    note(piece,
         sly_mpi_check(MPI_Send(values, piece->is_lost ? 0 : bytes, MPI_BYTE, to, TAG, team->communicator), "to send"));
}

static void take(fate *piece, char *values, int bytes, int from, const sley_mpi_team *team)
{
    MPI_Status arrival = {0};
    note(piece,
         sly_mpi_check(MPI_Recv(values, bytes, MPI_BYTE, from, TAG, team->communicator, &arrival), "to receive"));
    piece->is_lost = piece->is_lost || sly_mpi_is_empty(&arrival);
}

static sley_status climb(sley_status status, const workspace *room, sley_array values, sley_op op,
                         const sley_mpi_team *team)
{
    const int bytes = (int)sly_mpi_bytes_of(values), rank = team->rank;
    fate piece = {status, status != SLEY_OK};
    int step = 1;
    for (; step < team->size && !(rank & step); step *= 2) {
        if (step >= team->size - rank)
            continue;
        take(&piece, room->memory + bytes, bytes, rank + step, team);
        if (!piece.is_lost)
            note(&piece, combine_pair(room, values, op));
    }
    if (rank > 0) {
        pass(&piece, room->memory, bytes, rank - step, team);
        take(&piece, room->memory, bytes, rank - step, team);
    }
    for (step /= 2; step > 0; step /= 2)
        if (step < team->size - rank)
            pass(&piece, room->memory, bytes, rank + step, team);
    return piece.is_lost ? sly_mpi_agree(team->communicator, piece.status) : SLEY_OK;
}

/* A trial on no elements finds an operator that doesn't suit the type, even where there is only one rank. */
static sley_status check_operator(const workspace *room, sley_array array, sley_op op)
{
    if (op == SLEY_ARGMIN || op == SLEY_ARGMAX)
        return sly_mpi_fail(SLEY_ERROR_UNSUPPORTED, "a position means nothing on another rank: use a SLEY_OPERATOR");
    array.extent = sley_dims(0);
    return combine_pair(room, array, op);
}

/* The views have as many elements. A program's operator may have another number on each rank. */
static sley_status combine(sley_status status, sley_array results, sley_array values, sley_op op, sley_mpi_team *team)
{
    workspace room = {0};
    if (status == SLEY_OK)
        status = open_workspace(&room, sly_mpi_piece_bytes(values, team));
    if (status == SLEY_OK)
        status = check_operator(&room, values, op);
    const bool is_ready = status == SLEY_OK;
    status = !is_ready ? sly_mpi_agree(team->communicator, status)
                       : sly_mpi_agree_on(team->communicator, status, "%s of %s and operator %d",
                                          sley_describe_extent_(values.extent).text,
                                          sley_describe_type_(values.type).text, op <= SLEY_MAX ? op : 0);
    sley_status stored = SLEY_OK;
    for (sley_index first = 0, count; is_ready && status == SLEY_OK && first < sley_count(values); first += count) {
        const sley_array piece = sly_mpi_piece_of(values, first, team);
        count = sley_count(piece);
        status = climb(sly_mpi_first(stored, sley_download((void *)room.memory, count, piece)), &room, piece, op, team);
        if (status == SLEY_OK)
            stored = sley_upload(sly_mpi_piece_of(results, first, team), (void *)room.memory, count);
    }
    (void)sley_destroy(&room.bytes);
    free(room.memory);
    return sly_mpi_first(status, stored);
}

sley_status sley_mpi_combine(sley_array array, sley_op op, sley_mpi_team *team)
{
    return SLY_MPI_CALL(team ? combine(sly_mpi_check_view(array, SLEY_READ | SLEY_WRITE), array, array, op, team)
                             : sly_mpi_missing("team"));
}

/* An empty segment gives the identity, where sley_reduce would refuse a minimum. */
static sley_status reduce_here(sley_array total, sley_array source, sley_op op)
{
    if (sley_count(source) > 0 || (op != SLEY_MIN && op != SLEY_MAX))
        return sley_reduce(total, source, op);
    sley_array offsets = sley_zeros(int64_t, 2);
    const sley_status status = sley_reduce_segments(total, source, offsets, op);
    (void)sley_destroy(&offsets);
    return status;
}

static sley_status reduce(sley_array destination, sley_array source, sley_op op, sley_mpi_team *team)
{
    sley_array total = {0};
    sley_status status = sly_mpi_check_view(destination, SLEY_WRITE);
    if (status == SLEY_OK && sley_count(destination) != 1)
        status = sly_mpi_fail(SLEY_ERROR_SIZE, "the destination has %ld elements, not 1", sley_count(destination));
    if (status == SLEY_OK) {
        sley_type type = destination.type;
        type.record = 0;
        total = sley_create_as(type, sley_dims(1));
        status = op == SLEY_ARGMIN || op == SLEY_ARGMAX ? sley_status_of(total) : reduce_here(total, source, op);
    }
    status = combine(status, destination, total, op, team);
    (void)sley_destroy(&total);
    return status;
}

sley_status sley_mpi_reduce(sley_array destination, sley_array source, sley_op op, sley_mpi_team *team)
{
    return SLY_MPI_CALL(team ? reduce(destination, source, op, team) : sly_mpi_missing("team"));
}
