/* Reductions over the ranks. MPI's own may add in any order, and even give each rank different bits. Here values go up
 * a binomial tree, whose pairs are those of sley_reduce, and the result comes back down. The CPU does the combining, so
 * every type and operator means what it does on one rank.
 *
 * No rank writes before all the results are on its host, and each keeps its old values until all have written: to
 * combine an array again after some ranks had replaced theirs would count values twice. */
#include "interop/mpi/team.h"

#include "base/util.h"

enum { TAG = 8 };

typedef struct workspace {
    char *runs; /* three, each as long as a piece: this rank's values, a child's, and their combination */
    sley_array bytes;
    sley_type type;
    sley_index count, piece; /* in elements */
    char *old, *results;
} workspace;

static sley_status open_workspace(workspace *room, sley_array values, const sley_mpi_team *team)
{
    enum { ALIGNMENT = 128 };
    const sley_index piece_bytes = sly_mpi_piece_bytes(values, team), all = sly_mpi_bytes_of(values);
    const sley_index size = sly_round_up(3 * piece_bytes + 1, ALIGNMENT);
    *room = (workspace){.type = sly_mpi_plain(values.type), sley_count(values), piece_bytes / values.type.size};
    if (all > INT64_MAX / 4 ||
        !(room->runs = sly_allocate_aligned(ALIGNMENT, (size_t)sly_round_up(size + 2 * all, ALIGNMENT))))
        return sly_mpi_out_of_memory();
    room->old = room->runs + size;
    room->results = room->old + all;
    room->bytes = sley_wrap((uint8_t *)room->runs, size);
    return sley_status_of(room->bytes);
}

static sley_status combine_pair(const workspace *room, sley_index count, sley_op op)
{
    const sley_index bytes = count * room->type.size;
    const sley_queue callers = sley_current_queue();
    const sley_array runs =
        sley_reshape(sley_reinterpret_as(room->type, sley_slice(room->bytes, 0, 0, 3 * bytes, 1)), sley_dims(3, count));
    sley_status status = sley_use_device("cpu");
    if (status == SLEY_OK)
        status = sley_reduce_axes(sley_project(runs, 2), sley_slice(runs, 0, 0, 2, 1), sley_dims(0), op);
    if (status == SLEY_OK)
        memcpy(room->runs, room->runs + 2 * bytes, (size_t)bytes);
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

static fate climb(const workspace *room, sley_index first, sley_op op, const sley_mpi_team *team)
{
    const sley_index count = sly_min(room->piece, room->count - first), start = first * room->type.size;
    const int bytes = (int)(count * room->type.size), rank = team->rank;
    fate piece = {SLEY_OK, false};
    int step = 1;
    memcpy(room->runs, room->old + start, (size_t)bytes);
    for (; step < team->size && !(rank & step); step *= 2) {
        if (step >= team->size - rank)
            continue;
        take(&piece, room->runs + bytes, bytes, rank + step, team);
        if (!piece.is_lost)
            note(&piece, combine_pair(room, count, op));
    }
    if (rank > 0) {
        pass(&piece, room->runs, bytes, rank - step, team);
        take(&piece, room->runs, bytes, rank - step, team);
    }
    for (step /= 2; step > 0; step /= 2)
        if (step < team->size - rank)
            pass(&piece, room->runs, bytes, rank + step, team);
    memcpy(room->results + start, room->runs, (size_t)bytes);
    return piece;
}

/* Collective. A program's operator may have another number on each rank. */
static sley_status get_ready(sley_status status, workspace *room, sley_array values, sley_op op,
                             const sley_mpi_team *team)
{
    if (status == SLEY_OK && (op == SLEY_ARGMIN || op == SLEY_ARGMAX))
        status = sly_mpi_fail(SLEY_ERROR_UNSUPPORTED, "a position means nothing on another rank: use a SLEY_OPERATOR");
    if (status == SLEY_OK)
        status = open_workspace(room, values, team);
    if (status == SLEY_OK) /* this finds an operator that doesn't suit the type, even where there is only one rank */
        status = combine_pair(room, 0, op);
    if (status == SLEY_OK)
        status = sley_download((void *)room->old, room->count, values);
    if (status != SLEY_OK)
        return sly_mpi_agree(team->communicator, status);
    return sly_mpi_agree_on(team->communicator, status, "%s of %s and operator %d",
                            sley_describe_extent_(values.extent).text, sley_describe_type_(values.type).text,
                            op <= SLEY_MAX ? op : 0);
}

/* Collective. */
static sley_status deliver(sley_array results, bool is_in_place, const workspace *room, sley_op op,
                           const sley_mpi_team *team)
{
    fate all = {SLEY_OK, false};
    for (sley_index first = 0; !all.is_lost && first < room->count; first += room->piece)
        all = climb(room, first, op, team);
    if (!all.is_lost)
        all.status = sley_upload(results, (void *)room->results, room->count);
    const sley_status status = sly_mpi_agree(team->communicator, all.status);
    if (status != SLEY_OK && !all.is_lost && is_in_place)
        (void)sley_upload(results, (void *)room->old, room->count);
    return status;
}

/* The views are one and the same, or else have one element each. */
static sley_status combine(sley_status status, sley_array results, sley_array values, sley_op op, sley_mpi_team *team)
{
    workspace room = {0};
    status = get_ready(status, &room, values, op, team);
    if (status == SLEY_OK)
        status = deliver(results, results.id == values.id, &room, op, team);
    (void)sley_destroy(&room.bytes);
    sly_free_aligned(room.runs);
    return status;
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
        status = sly_mpi_fail(SLEY_ERROR_SIZE, "the destination has %jd elements, not 1", sley_count(destination));
    if (status == SLEY_OK) {
        total = sley_create_as(sly_mpi_plain(destination.type), sley_dims(1));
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
