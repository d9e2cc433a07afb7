/* The sender offers a type and an extent, the receiver answers, and the elements go in pieces. Then the receiver says
 * how it has fared or, if the pieces were cut short, the sender says why, so that the two fail together. A call that
 * does both has two ends, and each takes its next step when its last message is done, since their partners keep no
 * common pace. */
#include "interop/mpi/send.h"

typedef enum stage { OFFER, ANSWER, PIECES, OUTCOME } stage; /* and the messages' tags */

typedef struct end {
    sley_mpi_team *team;
    bool sends;
    int partner;
    sley_array view, piece;
    sly_mpi_buffer *buffer;
    bool is_in_place; /* MPI has the piece's own address */
    sley_index first; /* the piece's position in the view */
    stage stage;
    sley_status status;
    struct {
        sley_type type; /* without its `record`, which means nothing in another process */
        sley_phrase_ type_name;
        sley_extent extent;
        sly_mpi_verdict verdict;
    } offer;
    sly_mpi_verdict answer; /* and the outcome */
} end;

static void post(end *side, MPI_Request *request, bool sends, void *address, sley_index bytes)
{
    const sley_status status =
        sly_mpi_post(request, sends, address, bytes, side->partner, (int)side->stage, side->team);
    side->status = sly_mpi_first(side->status, status);
}

static bool is_contiguous(sley_array view)
{
    sley_index stride = 1;
    for (int axis = view.extent.rank - 1; axis >= 0; stride *= view.extent.size[axis--])
        if (view.extent.size[axis] > 1 && view.stride[axis] != stride)
            return false;
    return view.block_width == 0;
}

static sley_status ready_piece(end *side, void **address)
{
    sley_span span = {0};
    sley_status status = SLEY_OK;
    if (!side->is_in_place) {
        if (side->sends)
            status = sley_copy(sly_mpi_packed(side->buffer->bytes, 0, side->piece), side->piece);
        return status == SLEY_OK ? sly_mpi_hand_over(side->buffer, !side->sends) : status;
    }
    status = sley_access(&span, side->piece, side->sends ? SLEY_READ : SLEY_WRITE);
    if (status == SLEY_OK)
        status = sley_wait_for(sley_mark());
    if (status == SLEY_OK)
        *address = span.data;
    return status;
}

/* One end gives the other its status. */
static void post_verdict(end *side, MPI_Request *request, stage next, bool gives)
{
    side->stage = next;
    sly_mpi_note(&side->answer, side->status);
    post(side, request, gives, &side->answer, sizeof side->answer);
}

/* A receiver that has failed still takes the pieces, so that the sender can finish. */
static void post_piece(end *side, MPI_Request *request)
{
    void *address = side->buffer->address;
    if (side->first == sley_count(side->view)) {
        post_verdict(side, request, OUTCOME, !side->sends);
        return;
    }
    side->stage = PIECES;
    side->piece = sly_mpi_piece_of(side->view, side->first, side->team);
    side->is_in_place = sly_mpi_works_in_place(side->team) && is_contiguous(side->piece);
    if (side->status == SLEY_OK)
        side->status = ready_piece(side, &address);
    post(side, request, side->sends, address,
         side->sends && side->status != SLEY_OK ? 0 : sly_mpi_bytes_of(side->piece));
}

/* Returns false if the sender has given up. */
static bool finish_piece(end *side, const MPI_Status *arrival)
{
    side->first += sley_count(side->piece);
    if (side->sends)
        return side->status == SLEY_OK;
    if (sly_mpi_is_empty(arrival))
        return false;
    if (side->status == SLEY_OK && !side->is_in_place)
        side->status = sley_copy(side->piece, sly_mpi_packed(side->buffer->bytes, 0, side->piece));
    return true;
}

static sley_status weigh_offer(const end *side)
{
    const sley_status status = sly_mpi_adopt(&side->offer.verdict, side->partner);
    const sley_extent *const theirs = &side->offer.extent, *const ours = &side->view.extent;
    const sley_phrase_ our_type = sley_describe_type_(side->view.type);
    const bool has_type = sley_same_type(side->offer.type, sly_mpi_plain(side->view.type)) &&
                          strcmp(side->offer.type_name.text, our_type.text) == 0;
    if (status != SLEY_OK || (has_type && sly_mpi_same_extent(*theirs, *ours)))
        return status;
    const sley_status wrong_shape = theirs->rank != ours->rank ? SLEY_ERROR_RANK : SLEY_ERROR_SIZE;
    return sly_mpi_fail(has_type ? wrong_shape : SLEY_ERROR_TYPE,
                        "rank %d sends %s of %s, but the destination is %s of %s", side->partner,
                        sley_describe_extent_(*theirs).text, side->offer.type_name.text,
                        sley_describe_extent_(*ours).text, our_type.text);
}

/* It leaves the request null once this end is done. */
static void take_step(end *side, MPI_Request *request, const MPI_Status *arrival)
{
    switch (side->stage) {
    case OFFER:
        if (!side->sends) {
            side->partner = arrival->MPI_SOURCE;
            side->status = side->status == SLEY_OK ? weigh_offer(side) : side->status;
        }
        post_verdict(side, request, ANSWER, !side->sends);
        break;
    case ANSWER:
    case OUTCOME:
        if (side->status == SLEY_OK)
            side->status = sly_mpi_adopt(&side->answer, side->partner);
        if (side->status == SLEY_OK && side->stage == ANSWER)
            post_piece(side, request);
        break;
    case PIECES:
        if (finish_piece(side, arrival))
            post_piece(side, request);
        else
            post_verdict(side, request, OUTCOME, side->sends);
    }
}

/* A rank can be its own partner only if its other end is too. */
static sley_status check_partner(const end *side, const end *other)
{
    const sley_mpi_team *const team = side->team;
    const bool takes_any = !side->sends && side->partner == MPI_ANY_SOURCE;
    const bool is_own = side->partner == team->rank || (takes_any && team->size == 1);
    if (is_own && other->partner != team->rank && (other->sends || other->partner != MPI_ANY_SOURCE))
        return sly_mpi_fail(SLEY_ERROR_ARGUMENT,
                            "rank %d would wait for itself: use sley_mpi_send_receive, with that rank at both ends",
                            team->rank);
    return takes_any ? SLEY_OK : sly_mpi_check_rank(team, side->partner, side->sends ? "to" : "from");
}

static void start(end *side, MPI_Request *request, const end *other)
{
    *request = MPI_REQUEST_NULL;
    if (side->partner == MPI_PROC_NULL)
        return;
    const sley_status reachable = check_partner(side, other);
    side->status = sly_mpi_first(side->status, reachable);
    if (reachable != SLEY_OK)
        return;
    side->buffer = &side->team->buffers[!side->sends];
    if (side->status == SLEY_OK)
        side->status = sly_mpi_check_view(side->view, side->sends ? SLEY_READ : SLEY_WRITE);
    if (side->status == SLEY_OK)
        side->status = sly_mpi_reserve(side->buffer, sly_mpi_piece_bytes(side->view, side->team), side->team);
    side->offer.type = sly_mpi_plain(side->view.type);
    side->offer.type_name = sley_describe_type_(side->view.type);
    side->offer.extent = side->view.extent;
    sly_mpi_note(&side->offer.verdict, side->status);
    post(side, request, side->sends, &side->offer, sizeof side->offer);
}

/* Returns the error that came first, as that is the one whose cause is kept. */
static sley_status run_ends(end ends[2])
{
    MPI_Request requests[2];
    start(&ends[0], &requests[0], &ends[1]);
    start(&ends[1], &requests[1], &ends[0]);
    for (sley_status first = sly_mpi_first(ends[0].status, ends[1].status);;) {
        MPI_Status arrival;
        int k = MPI_UNDEFINED;
        const sley_status status = sly_mpi_check(MPI_Waitany(2, requests, &k, &arrival), "in a message");
        if (k == MPI_UNDEFINED)
            return sly_mpi_first(first, status);
        if (status == SLEY_OK)
            take_step(&ends[k], &requests[k], &arrival);
        else
            requests[k] = MPI_REQUEST_NULL;
        first = sly_mpi_first(first, sly_mpi_first(status, ends[k].status));
    }
}

sley_status sly_mpi_move(sley_array destination, int from, sley_array source, int to, sley_mpi_team *team)
{
    end ends[2] = {{team, true, to, .view = source}, {team, false, from, .view = destination}};
    if (to == MPI_PROC_NULL || from == MPI_PROC_NULL || source.id != destination.id || !sley_valid(source))
        return run_ends(ends);

    /* What arrives may replace the source, so a copy is sent, and is put back after an error. */
    sley_array kept = ends[0].view = sley_create_as(source.type, source.extent);
    const sley_status copied = ends[0].status = ends[1].status = sley_copy(kept, source);
    const sley_status status = run_ends(ends);
    if (status != SLEY_OK && copied == SLEY_OK && ends[1].first > 0)
        (void)sley_copy(source, kept);
    (void)sley_destroy(&kept);
    return status;
}

sley_status sley_mpi_send(sley_array source, int to, sley_mpi_team *team)
{
    return SLY_MPI_CALL(team ? sly_mpi_send(source, to, team) : sly_mpi_missing("team"));
}

sley_status sley_mpi_receive(sley_array destination, int from, sley_mpi_team *team)
{
    return SLY_MPI_CALL(team ? sly_mpi_receive(destination, from, team) : sly_mpi_missing("team"));
}

sley_status sley_mpi_send_receive(sley_array destination, int from, sley_array source, int to, sley_mpi_team *team)
{
    return SLY_MPI_CALL(team ? sly_mpi_move(destination, from, source, to, team) : sly_mpi_missing("team"));
}
