/* Copying between views, on one device or from one to another. */
#include "array/array.h"
#include "runtime/memory/coherence.h"
#include "runtime/sequence/recording.h"
#include "runtime/transfer/transfer.h"

#include <sley/data.h>

static sley_status check_match(const sly_use *to, const sly_use *from)
{
    const sley_type to_type = to->view->type, from_type = from->view->type;
    const bool converts = to_type.scalar != SLEY_STRUCT && from_type.scalar != SLEY_STRUCT &&
                          to_type.scalar != from_type.scalar && to_type.lanes == from_type.lanes;
    sley_status status = converts ? sly_check_type(to_type) : SLEY_OK;
    if (status == SLEY_OK)
        status = converts ? sly_check_type(from_type) : sly_check_element_type(from, to_type, "the destination holds");
    if (status != SLEY_OK || sly_same_extent(&to->view->extent, &from->view->extent))
        return status;
    return sly_fail(to->view->extent.rank == from->view->extent.rank ? SLEY_ERROR_SIZE : SLEY_ERROR_RANK,
                    "%s has extent %s, but %s has extent %s", sly_describe_array(to->view, to->role).text,
                    sly_describe_extent(&to->view->extent).text, sly_describe_array(from->view, from->role).text,
                    sly_describe_extent(&from->view->extent).text);
}

static bool is_programs_memory(const sly_use *use)
{
    return sly_wraps_host_memory(use->buffer) && !use->buffer->pinned;
}

/* An array that the current device has never used is copied where it lives, and gets no replica. So is a pinned one,
 * unless the device has newer elements or, in a sequence, may have by then. A plain wrap's elements cross the bus in
 * any case, so they go straight, unless a broadcast would send them many times. */
static sly_device *site_of(const sly_use *use, const sly_queue *current)
{
    bool is_here;
    if (use->buffer->is_plain_wrap)
        is_here = current->recording || (use->view->flags & SLEY_ARRAY_BROADCAST);
    else if (!use->buffer->pinned)
        is_here = is_programs_memory(use) || sly_replica_on(use->buffer, current->device);
    else if (current->recording)
        is_here = sly_has_recorded_use(current->recording, use->view, current->device);
    else
        is_here = sly_is_newer_on(use, current->device);
    return is_here ? current->device : use->buffer->home.device;
}

/* Whether the other side's queue can do all the work. */
static bool is_within_reach(const sly_use *use, const sly_use *other)
{
    return use->buffer->pinned && use->buffer->pinned->device == other->device && use->device != other->device &&
           use->device->backend->is_host && sly_is_row_major(use->view);
}

/* Returns the use, if any, of pinned memory that the other side's queue reaches. */
static sly_use *choose_sites(sly_use uses[2], sly_queue *current)
{
    sly_use *reached = NULL;
    for (int k = 0; k < 2; k++)
        uses[k].device = site_of(&uses[k], current);
    if (uses[0].buffer == uses[1].buffer && uses[0].device != uses[1].device) /* a call uses one replica of an array */
        uses[0].device = uses[1].device = current->device;
    for (int k = 0; k < 2; k++)
        if (is_programs_memory(&uses[k]) && uses[!k].device->backend->is_host)
            uses[k].device = uses[!k].device;
    for (int k = 0; k < 2; k++)
        if (is_within_reach(&uses[k], &uses[!k]) && (!current->recording || uses[!k].device == current->device))
            reached = &uses[k];
    for (int k = 0; k < 2; k++) {
        if (current->recording && !reached) /* a sequence runs on one device, with no help from the host */
            uses[k].device = current->device;
        uses[k].queue = uses[k].device == current->device ? current : sly_queue_on(uses[k].device);
    }
    return reached;
}

static sley_status copy_within(const sly_use *to, const sly_use *from)
{
    if (sly_may_overlap(to, from))
        return sly_queue_copy_through(to->queue, to->replica->memory, to->view, from->replica->memory, from->view,
                                      from->view->type);
    return sly_queue_copy(to->queue, to->replica->memory, to->view, from->replica->memory, from->view);
}

static sley_status copy_across(sly_use uses[2], sly_use *reached)
{
    sly_use *const to = &uses[0], *const from = &uses[1];
    sly_end target = {to->queue, .view = *to->view}, source = {from->queue, .view = *from->view};
    const sley_index bytes =
        sly_element_count(&to->view->extent) * sly_type_in_transit(to->device, to->view->type, from->view->type).size;
    if (reached)
        reached->queue = (reached == to ? from : to)->queue;
    sly_recording *const recording = to->queue->recording;
    sley_status status =
        recording ? SLEY_OK : sly_admit_transfer(sly_reason_for(from), to->device, from->device, bytes);
    if (status == SLEY_OK)
        status = sly_place_each(uses, 2);
    if (status != SLEY_OK)
        return status;
    target.memory = to->replica->memory;
    source.memory = from->replica->memory;
    status = sly_transfer(&target, &source, reached);
    if (status == SLEY_OK && recording && reached)
        sly_record_crossing(recording, &(sly_crossing){*reached->view, to->device, from->device, bytes});
    return status;
}

static sley_status copy_locked(sly_use uses[2], sly_queue *current)
{
    const sly_use *const to = &uses[0], *const from = &uses[1];
    sley_status status = check_match(to, from);
    if (status != SLEY_OK || sly_is_empty(to) ||
        (to->buffer == from->buffer && to->view->type.scalar == from->view->type.scalar &&
         sly_same_elements(to->view, from->view)))
        return status;

    sly_use *const reached = choose_sites(uses, current);
    if (to->device != from->device)
        return copy_across(uses, reached);
    status = sly_place_each(uses, 2);
    return status == SLEY_OK ? copy_within(to, from) : status;
}

sley_status sley_copy(sley_array destination, sley_array source)
{
    sly_queue *queue;
    sly_use uses[2] = {{&destination, __func__, "destination", .mode = SLY_REPLACES},
                       {&source, __func__, "source", .mode = SLY_READS}};
    sley_status status = sly_current_queue(&queue);
    if (status == SLEY_OK)
        status = sly_lock(uses, 2);
    if (status == SLEY_OK)
        status = sly_unlock(uses, 2, copy_locked(uses, queue));
    return sly_report(__func__, status);
}
