#include "runtime/memory/replica_transfer.h"

#include "layout/region.h"
#include "runtime/device/current.h"
#include "runtime/queue/pending_findings.h"
#include "runtime/transfer/transfer.h"

/* The two ends of a transfer within these bounds. */
typedef struct link {
    sly_end to, from;
    sly_range bounds;
} link;

static sley_status begin(link *ends, sly_buffer *buffer, const sly_replica *to, const sly_replica *from,
                         sly_range bounds)
{
    *ends = (link){
        {sly_queue_on(to->device), .memory = to->memory}, {sly_queue_on(from->device), .memory = from->memory}, bounds};
    sly_inherit_suspects(ends->from.queue, &buffer->suspects);
    const sley_status status = sly_order_use(to->allocation, ends->to.queue, bounds, true);
    return status == SLEY_OK ? sly_order_use(from->allocation, ends->from.queue, bounds, false) : status;
}

/* The source has been read by now, so only the destination's use is noted. */
static sley_status end(const link *ends, const sly_replica *to, sley_status status)
{
    sly_note_use(to->allocation, ends->to.queue, ends->bounds, true);
    return status;
}

/* Ranges that are evenly spaced, as those of a view are, go as one transfer. */
sley_status sly_transfer_bytes(const sly_use *use, const sly_replica *to, const sly_replica *from,
                               const sly_range_set *bytes)
{
    link ends;
    sley_status status = sly_admit_transfer(sly_reason_for(use), to->device, from->device, sly_set_size(bytes));
    if (status != SLEY_OK)
        return status;
    status = begin(&ends, use->buffer, to, from, sly_set_bounds(bytes));
    for (sley_index next = 0; status == SLEY_OK && next < bytes->count;) {
        ends.to.view = ends.from.view = sly_next_lattice(bytes, &next);
        status = sly_transfer(&ends.to, &ends.from, false);
    }
    return end(&ends, to, status);
}

sley_status sly_transfer_admitted_view(sly_buffer *buffer, const sly_replica *to, const sly_replica *from,
                                       const sley_array *view)
{
    link ends;
    sly_footprint footprint;
    (void)sly_find_footprint(view, &footprint);
    sley_status status = begin(&ends, buffer, to, from, footprint.bytes);
    ends.to.view = ends.from.view = sly_in_memory_order(view);
    if (status == SLEY_OK)
        status = sly_transfer(&ends.to, &ends.from, false);
    return end(&ends, to, status);
}

sley_status sly_transfer_view(const sly_use *use, const sly_replica *to, const sly_replica *from,
                              const sley_array *view)
{
    const sley_status status =
        sly_admit_transfer(sly_reason_for(use), to->device, from->device, sly_occupied_bytes(view));
    return status == SLEY_OK ? sly_transfer_admitted_view(use->buffer, to, from, view) : status;
}
