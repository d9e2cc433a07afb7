#include "runtime/memory/use.h"

#include "runtime/diagnostics/timer.h"
#include "runtime/memory/coherence.h"
#include "runtime/sequence/recording.h"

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
        return sly_fail(SLEY_ERROR_RANGE, "%s reaches to record %ld of an array of %ld",
                        sly_describe_array(use->view, use->role).text, use->footprint.position_end - 1,
                        use->buffer->count);
    if (use->footprint.bytes.end > use->buffer->bytes)
        return sly_fail(SLEY_ERROR_RANGE, "%s reaches to byte %ld of an array of %ld bytes",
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
        pthread_rwlock_rdlock(&use->buffer->use_lock);
    else if (use->holds_lock)
        pthread_rwlock_wrlock(&use->buffer->use_lock);
}

static sley_status check_before_locking(sly_use *uses, int count)
{
    sley_status status = SLEY_OK;
    for (int k = 0; status == SLEY_OK && k < count; k++) {
        status = check_unlocked(&uses[k]);
        uses[k].replica = NULL;
        uses[k].written.count = 0;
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

static sley_status place(sly_use *use)
{
    if (use->queue->recording)
        return sly_place_for_recording(use->queue->recording, use);
    const sley_status status = sly_fetch(use, use->device);
    if (status == SLEY_ERROR_CHECK && use->role)
        return sly_fail(status, "argument %s: %s", use->role, sly_cause());
    return status == SLEY_OK ? sly_order_use(use->replica->block, use->queue, use->footprint.bytes, sly_writes(use))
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
            status = sly_prepare_mark(&uses[k]);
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
sley_status sly_unlock(sly_use *uses, int count, sley_status status)
{
    for (int k = 0; k < count; k++) {
        sly_use *const use = &uses[k];
        if (use->written.count > 0)
            sly_mark(use, status == SLEY_OK);
        if (use->replica && !use->queue->recording)
            sly_note_use(use->replica->block, use->queue, use->footprint.bytes, sly_writes(use));
        else if (use->replica)
            sly_record_use(use->queue->recording, use, status);
    }
    for (int k = 0; k < count; k++)
        if (uses[k].holds_lock)
            pthread_rwlock_unlock(&uses[k].buffer->use_lock);
    return status;
}

sley_status sly_unlock_after_kernels(sly_use *uses, int count, sley_status status)
{
    (void)sly_unlock(uses, count, status == SLEY_ERROR_CHECK ? SLEY_OK : status);
    return status;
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
    return sly_fail(SLEY_ERROR_TYPE, "%s holds %s, but %s %s", sly_describe_array(use->view, use->role).text,
                    sly_describe_type(use->view->type).text, other, sly_describe_type(type).text);
}
