/* An exchange. Messages start once the packing is over, which also shows that the last exchange's have been unpacked.
 * On the CPU that is in begin. On a GPU it is usually in end, while the interior's kernel runs behind the packing. */
#include "interop/mpi/halo.h"

#include "base/util.h"

static void note(sley_mpi_halo *halo, sley_status status)
{
    if (halo->verdict.status == SLEY_OK && status != SLEY_OK)
        sly_mpi_note(&halo->verdict, status);
}

static sley_status check_arrival(const MPI_Status *arrival)
{
    if (!sly_mpi_is_empty(arrival))
        return SLEY_OK;
    return sly_mpi_fail(SLEY_ERROR_MPI, "rank %d met an error, and sent no elements", arrival->MPI_SOURCE);
}

static void post_pieces(sley_mpi_halo *halo, bool sends)
{
    MPI_Request *request = halo->requests + (sends ? halo->piece_count : 0);
    const sley_index piece = halo->team.piece;
    for (const sly_mpi_link *link = halo->links; link < halo->links + halo->link_count; link++) {
        for (sley_index at = 0; link->rank != halo->team.rank && at < link->bytes; at += piece, request++) {
            char *const address = link->buffers[!sends].address + at;
            const sley_index bytes = sends && halo->verdict.status != SLEY_OK ? 0 : sly_min(piece, link->bytes - at);
            note(halo, sly_mpi_post(request, sends, address, bytes, link->rank, 0, &halo->team));
        }
    }
}

static void advance(sley_mpi_halo *halo, bool waits)
{
    if (halo->stage == SLY_MPI_PACKING && (waits || sley_is_done(halo->packed))) {
        note(halo, sley_wait_for(halo->packed));
        post_pieces(halo, false);
        post_pieces(halo, true);
        halo->stage = SLY_MPI_POSTED;
    }
    if (halo->stage != SLY_MPI_POSTED)
        return;
    int is_done = 1;
    const int count = 2 * halo->piece_count;
    const int result = waits ? MPI_Waitall(count, halo->requests, halo->arrivals)
                             : MPI_Testall(count, halo->requests, &is_done, halo->arrivals);
    note(halo, sly_mpi_check(result, "in a message"));
    for (int k = 0; is_done && halo->verdict.status == SLEY_OK && k < halo->piece_count; k++)
        note(halo, check_arrival(&halo->arrivals[k]));
    if (is_done || result != MPI_SUCCESS)
        halo->stage = SLY_MPI_ARRIVED;
}

/* With no messages, the queue alone keeps things in order, and the host need never wait. */
static sley_status begin(sley_mpi_halo *halo)
{
    if (halo->stage != SLY_MPI_IDLE)
        return sly_mpi_fail(SLEY_ERROR_ARGUMENT, "the halo's last exchange has not been ended");
    halo->stage = halo->piece_count > 0 ? SLY_MPI_PACKING : SLY_MPI_ARRIVED;
    halo->verdict.status = SLEY_OK;
    halo->packed = halo->unpacked;
    if (halo->piece_count > 0) /* the current queue may be another by now */
        note(halo, sley_queue_after(halo->unpacked));
    if (halo->link_count > 0 && halo->verdict.status == SLEY_OK)
        note(halo, sley_replay(halo->pack));
    if (halo->piece_count > 0 && halo->verdict.status == SLEY_OK)
        halo->packed = sley_mark();
    advance(halo, false);
    return SLEY_OK;
}

/* The next messages must not arrive while any of the unpacking is still queued. Without an event, that takes a wait. */
static sley_status mark_unpacked(sley_mpi_halo *halo)
{
    const sley_event unpacked = sley_mark();
    if (unpacked.status != SLEY_OK)
        return sley_wait();
    halo->unpacked = unpacked;
    return SLEY_OK;
}

sley_status sly_mpi_end_halo(sley_mpi_halo *halo)
{
    if (halo->stage == SLY_MPI_IDLE)
        return sly_mpi_fail(SLEY_ERROR_ARGUMENT, "no exchange has been begun");
    advance(halo, true);
    halo->stage = SLY_MPI_IDLE;
    if (halo->verdict.status != SLEY_OK)
        return sly_mpi_fail(halo->verdict.status, "%s", halo->verdict.cause);
    const sley_status status = halo->link_count > 0 ? sley_replay(halo->unpack) : SLEY_OK;
    return halo->piece_count > 0 ? sly_mpi_first(status, mark_unpacked(halo)) : status;
}

static sley_status exchange(sley_mpi_halo *halo)
{
    const sley_status status = begin(halo);
    return status == SLEY_OK ? sly_mpi_end_halo(halo) : status;
}

sley_status sley_mpi_begin_halo(sley_mpi_halo *halo)
{
    return SLY_MPI_CALL(halo ? begin(halo) : sly_mpi_missing("halo"));
}

sley_status sley_mpi_end_halo(sley_mpi_halo *halo)
{
    return SLY_MPI_CALL(halo ? sly_mpi_end_halo(halo) : sly_mpi_missing("halo"));
}

sley_status sley_mpi_exchange_halo(sley_mpi_halo *halo)
{
    return SLY_MPI_CALL(halo ? exchange(halo) : sly_mpi_missing("halo"));
}

bool sley_mpi_poll_halo(sley_mpi_halo *halo)
{
    if (!halo)
        return true;
    sly_mpi_enter();
    advance(halo, false);
    (void)sly_mpi_leave(__func__, SLEY_OK);
    return halo->stage == SLY_MPI_IDLE || halo->stage == SLY_MPI_ARRIVED;
}
