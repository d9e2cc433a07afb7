#include "runtime/memory/use.h"

#include "runtime/diagnostics/timer.h"
#include "runtime/memory/coherence.h"
#include "runtime/memory/lent_wraps.h"
#include "runtime/memory/plain_wrap.h"
#include "runtime/queue/pending_findings.h"
#include "runtime/sequence/recording.h"

#include <stdio.h>

sley_status sly_fail_read_only(const sly_use *use)
{
    return sly_fail(SLEY_ERROR_READ_ONLY, "%s %s, and can't be written", sly_describe_array(use->view, use->role).text,
                    use->view->flags & SLEY_ARRAY_BROADCAST ? "is broadcast" : "wraps read-only memory");
}

static sley_status check_unlocked(sly_use *use)
{
    const sley_status status = sly_buffer_find(use->view, use->role, &use->buffer);
    if (status != SLEY_OK)
        return status;
    if (!sly_find_footprint(use->view, &use->footprint) || use->view->type.scalar >= SLY_SCALARS)
        return sly_fail(SLEY_ERROR_ARGUMENT, "%s is corrupt: its members were changed outside Sley",
                        sly_describe_array(use->view, use->role).text);
    if (sly_writes(use) && (use->view->flags & SLEY_ARRAY_READ_ONLY))
        return sly_fail_read_only(use);
    return SLEY_OK;
}

static sley_status check_locked(const sly_use *use)
{
    if (atomic_load_explicit(&use->buffer->id, memory_order_acquire) != use->view->id)
        return sly_fail_destroyed(use->role);
    if (use->mode == SLY_OWNS)
        return SLEY_OK;
    if (use->view->block_width && use->footprint.position_end > use->buffer->count)
        return sly_fail(SLEY_ERROR_RANGE, "%s reaches to record %jd of an array of %jd",
                        sly_describe_array(use->view, use->role).text, use->footprint.position_end - 1,
                        use->buffer->count);
    if (use->footprint.bytes.end > use->buffer->bytes)
        return sly_fail(SLEY_ERROR_RANGE, "%s reaches to byte %jd of an array of %jd bytes",
                        sly_describe_array(use->view, use->role).text, use->footprint.bytes.end, use->buffer->bytes);
    return SLEY_OK;
}

/* By address, so that two threads can't deadlock, and within a buffer the use that needs the strongest lock first. */
static bool locks_before(const sly_use *a, const sly_use *b)
{
    return a->buffer != b->buffer ? (uintptr_t)a->buffer < (uintptr_t)b->buffer : a->mode > b->mode;
}

static void take_lock(sly_use *use, const sly_use *previous)
{
    use->holds_lock = !previous || previous->buffer != use->buffer;
    if (use->holds_lock && use->mode == SLY_READS)
        sly_lock_to_read(&use->buffer->use_lock);
    else if (use->holds_lock)
        sly_lock_to_write(&use->buffer->use_lock);
}

static sley_status check_before_locking(sly_use *uses, int count)
{
    sley_status status = SLEY_OK;
    for (int k = 0; status == SLEY_OK && k < count; k++) {
        status = check_unlocked(&uses[k]);
        uses[k].replica = NULL;
        uses[k].is_placed = uses[k].is_discarded = uses[k].is_lent = false;
        uses[k].written.count = 0;
        uses[k].strided_write = NULL;
    }
    return status;
}

static void tell_profile(const sly_use *uses, int count)
{
    if (!sly_is_profiling())
        return;
    sly_set_timed_call(count > 0 ? uses[0].call : NULL);
    for (int k = 0; k < count; k++)
        if (uses[k].holds_lock || count == 1)
            sly_add_timed_array(uses[k].view);
}

static sley_status check_after_locking(sly_use *uses, int count)
{
    for (int k = 0; k < count; k++) {
        const sley_status status = check_locked(&uses[k]);
        if (status != SLEY_OK)
            return sly_unlock(uses, count, status);
    }
    tell_profile(uses, count);
    return SLEY_OK;
}

sley_status sly_lock(sly_use *uses, int count)
{
    sly_use *order[SLEY_MAX_PARAMETERS_];
    const sley_status status = check_before_locking(uses, count);
    if (status != SLEY_OK)
        return status;
    for (int k = 0; k < count; k++) {
        int at = k;
        for (; at > 0 && locks_before(&uses[k], order[at - 1]); at--)
            order[at] = order[at - 1];
        order[at] = &uses[k];
    }
    for (int k = 0; k < count; k++)
        take_lock(order[k], k > 0 ? order[k - 1] : NULL);
    return check_after_locking(uses, count);
}

sley_status sly_lock_sorted(sly_use *uses, int count)
{
    const sley_status status = check_before_locking(uses, count);
    if (status != SLEY_OK)
        return status;
    for (int k = 0; k < count; k++)
        take_lock(&uses[k], k > 0 ? &uses[k - 1] : NULL);
    return check_after_locking(uses, count);
}

/* The host's own work is done at once, so it is there that a suspect's finding has to arrive. */
static sley_status follow_suspects(const sly_use *use)
{
    if (!atomic_load_explicit(&use->buffer->suspects, memory_order_relaxed) || use->mode == SLY_REPLACES)
        return SLEY_OK;
    if (use->queue->device->backend->is_host)
        return sly_take_suspects_finding(&use->buffer->suspects);
    sly_inherit_suspects(use->queue, &use->buffer->suspects);
    return SLEY_OK;
}

static sley_status bring_data(sly_use *use)
{
    if (use->buffer->is_plain_wrap) {
        const sley_status status = sly_merge_lent_views(use);
        return status == SLEY_OK ? sly_stage_in(use) : status;
    }
    const sley_status status = sly_fetch(use, use->device);
    if (status == SLEY_ERROR_CHECK && use->role)
        return sly_fail(status, "argument %s: %s", use->role, sly_cause());
    return status;
}

/* The usual case, and so tested first: an array that lives on this device, which has one queue. */
static bool is_in_place(const sly_use *use)
{
    const sly_buffer *const buffer = use->buffer;
    if (buffer->home.device != use->device || buffer->wrap || use->device->has_queues || use->queue->recording)
        return false;
    return sly_home_is_ready(use);
}

static sley_status place(sly_use *use)
{
    if (is_in_place(use)) {
        use->replica = &use->buffer->home;
        return SLEY_OK;
    }
    if (use->queue->recording)
        return sly_place_for_recording(use->queue->recording, use);
    sley_status status = bring_data(use);
    if (status == SLEY_OK)
        status = follow_suspects(use);
    return status == SLEY_OK
               ? sly_order_use(use->replica->allocation, use->queue, use->footprint.bytes, sly_writes(use))
               : status;
}

sley_status sly_place_each(sly_use *uses, int count)
{
    sley_status status = SLEY_OK;
    for (int k = 0; status == SLEY_OK && k < count; k++)
        if (!sly_is_empty(&uses[k]) && (status = place(&uses[k])) != SLEY_OK)
            uses[k].replica = NULL;
    for (int k = 0; status == SLEY_OK && k < count; k++)
        if (uses[k].written.count > 0)
            status = sly_reserve_commit(&uses[k]);
    for (int k = 0; k < count; k++)
        uses[k].is_placed = status == SLEY_OK;
    tell_profile(uses, count); /* again, after any transfers */
    return status;
}

sley_status sly_place(sly_use *uses, int count, sly_queue *queue)
{
    for (int k = 0; k < count; k++) {
        uses[k].device = queue->device;
        uses[k].queue = queue;
    }
    return sly_place_each(uses, count);
}

/* A call that failed may still have queued part of its work, so its uses are noted too. */
static void record(sly_use *use, bool has_run)
{
    if (use->written.count > 0 || use->strided_write)
        sly_commit(use, has_run && use->is_placed);
    if (!use->replica)
        return;
    if (use->queue->recording) {
        sly_record_use(use->queue->recording, use, has_run);
        return;
    }
    if (use->buffer->wrap || use->queue->device->has_queues) /* other memory keeps no history */
        sly_note_use(use->replica->allocation, use->queue, use->footprint.bytes, sly_writes(use));
    if (sly_writes(use) && !use->buffer->is_plain_wrap)
        sly_pass_on_suspects(&use->buffer->suspects, use->queue);
}

static bool has_used_plain_wrap(const sly_use *use)
{
    return use->replica && use->buffer->is_plain_wrap && use->is_placed && !use->queue->recording;
}

static bool needs_write_back(const sly_use *use)
{
    return has_used_plain_wrap(use) && sly_writes(use) && use->replica != &use->buffer->home && !use->is_lent;
}

/* A finding stops a transfer before it moves anything, and must not cost the program what the kernel wrote. */
static sley_status write_back(const sly_use *use, sley_status status)
{
    char cause[SLY_MESSAGE_SIZE];
    sley_status latest;
    do {
        if (status != SLEY_OK)
            (void)snprintf(cause, sizeof cause, "%s", sly_cause());
        latest = sly_write_back(use);
        if (status != SLEY_OK)
            sly_set_cause("%s", cause);
        else
            status = latest;
    } while (latest == SLEY_ERROR_CHECK);
    return status;
}

static sley_status finish_plain_wraps(const sly_use *uses, int count, sley_status status)
{
    for (int k = 0; k < count; k++)
        if (needs_write_back(&uses[k]))
            status = write_back(&uses[k], status);
    for (const sly_use *use = uses; use < uses + count; use++) {
        if (!has_used_plain_wrap(use))
            continue;
        if (use->buffer->has_discard)
            use->buffer->has_discard = false;
        if (status == SLEY_OK && use->buffer->has_lent_views && !use->is_lent)
            status = sly_renew_lent_views(use);
    }
    return status;
}

static sley_status unlock(sly_use *uses, int count, sley_status status, bool has_run)
{
    bool has_plain_wrap = false;
    for (int k = 0; k < count; k++) {
        record(&uses[k], has_run);
        has_plain_wrap |= uses[k].buffer->is_plain_wrap;
    }
    if (has_plain_wrap && has_run)
        status = finish_plain_wraps(uses, count, status);
    for (int k = 0; k < count; k++)
        if (uses[k].holds_lock)
            sly_unlock_rwlock(&uses[k].buffer->use_lock);
    return status;
}

sley_status sly_unlock(sly_use *uses, int count, sley_status status)
{
    return unlock(uses, count, status, status == SLEY_OK);
}

sley_status sly_unlock_after_launch(sly_use *uses, int count, sley_status status)
{
    return unlock(uses, count, status, status == SLEY_OK || status == SLEY_ERROR_CHECK);
}

sley_status sly_unlock_after_kernels(sly_use *uses, int count, sley_status status)
{
    if (count > 0 && uses[0].is_placed)
        sly_expect_finding(uses[0].queue);
    return sly_unlock_after_launch(uses, count, status);
}

bool sly_are_aliases(const sly_use *a, const sly_use *b)
{
    if (!a->replica || !b->replica || a->device != b->device)
        return false;
    const sley_index distance = (sley_index)b->replica->memory - (sley_index)a->replica->memory;
    if (a->device->backend->has_buffers && distance != 0)
        return false;
    const sly_range theirs = {b->footprint.bytes.begin + distance, b->footprint.bytes.end + distance};
    return sly_ranges_meet(a->footprint.bytes, theirs);
}

sley_status sly_check_array(const sley_array *view)
{
    sly_use use = {.view = view, .mode = SLY_READS};
    return check_unlocked(&use);
}

sley_status sly_check_element_type(const sly_use *use, sley_type type, const char *other)
{
    const sly_record *const theirs = type.record ? sly_find_record(type) : NULL;
    const sly_record *const mine = theirs ? sly_find_record(use->view->type) : NULL;
    if (sly_same_type(use->view->type, type) && (!mine || mine->fields == theirs->fields))
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_TYPE, "%s holds %s, but %s %s%s", sly_describe_array(use->view, use->role).text,
                    sly_describe_type(use->view->type).text, other,
                    sly_describe_type_beside(type, use->view->type).text, sly_explain_difference(mine, theirs).text);
}
