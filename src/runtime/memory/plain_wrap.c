#include "runtime/memory/plain_wrap.h"

#include "base/profile/profile.h"
#include "layout/region.h"
#include "runtime/memory/coherence.h"
#include "runtime/memory/replica_transfer.h"

/* Whole blocks of records move with no conversion, so all of an array of them goes with its last block's padding. */
static sley_array view_to_move(const sly_use *use)
{
    if (!sly_takes_all_records(use) || use->mode == SLY_REPLACES)
        return *use->view;
    return sly_view_of_bytes(use->footprint.bytes);
}

static sly_phrase name_in_profile(const sly_use *use)
{
    char label[101];
    sly_copy_label(label, sizeof label, use->view);
    if (label[0])
        return sly_phrase_of("'%s'", label);
    return sly_phrase_of("%s%s of %s", use->role ? "argument " : "", use->role ? use->role : "the array", use->call);
}

static sley_status move(const sly_use *use, const sly_replica *to, const sly_replica *from, const sley_array *view)
{
    if (!sly_is_profiling())
        return sly_transfer_admitted_view(use->buffer, to, from, view);

    /* The wait for earlier kernels is no part of the transfer's cost. */
    sley_status status = sly_finish(use->queue);
    const int64_t start = sly_nanoseconds();
    if (status == SLEY_OK)
        status = sly_transfer_admitted_view(use->buffer, to, from, view);
    if (status == SLEY_OK)
        sly_note_wrap_transfer(name_in_profile(use).text, use->device->name, sly_occupied_bytes(view), start,
                               use->device->backend->checks_program);
    return status;
}

sley_status sly_stage_in(sly_use *use)
{
    sly_buffer *const buffer = use->buffer;
    const sly_device *const host = buffer->home.device;
    if (use->device == host) {
        use->replica = &buffer->home;
        return SLEY_OK;
    }
    const sley_array view = view_to_move(use);
    const sley_index bytes = sly_occupied_bytes(&view);
    const bool uploads = use->mode != SLY_REPLACES && !use->is_discarded;
    sley_status status = uploads ? sly_admit_transfer(sly_reason_for(use), use->device, host, bytes) : SLEY_OK;
    if (status == SLEY_OK && sly_writes(use) && !use->is_lent)
        status = sly_admit_transfer(sly_reason_for(use), host, use->device, bytes);
    if (status == SLEY_OK)
        status = sly_add_replica(buffer, use->device, &use->replica);
    if (status != SLEY_OK || !uploads)
        return status;
    sly_lock_mutex(&buffer->state_lock); /* other readers may be uploading too */
    status = move(use, use->replica, &buffer->home, &view);
    sly_unlock_mutex(&buffer->state_lock);
    return status;
}

sley_status sly_write_back(const sly_use *use)
{
    const sley_array view = view_to_move(use);
    return move(use, &use->buffer->home, use->replica, &view);
}

void sly_note_discard(const sly_use *use)
{
    if (sly_is_dense(use->view, use->footprint.bytes)) {
        use->buffer->discarded = use->footprint.bytes;
        use->buffer->has_discard = true;
    }
}

bool sly_was_discarded(const sly_use *use)
{
    return use->buffer->has_discard && sly_range_holds(use->buffer->discarded, use->footprint.bytes);
}
