#include "runtime/use.h"

#include "runtime/coherence.h"

static sley_status check_unlocked(sly_use *use)
{
    const sley_status status = sly_buffer_find(use->view, use->role, &use->buffer);
    if (status != SLEY_OK)
        return status;
    if (!sly_find_footprint(use->view, &use->footprint) || use->view->type.scalar >= SLY_SCALARS)
        return sly_fail(SLEY_ERROR_ARGUMENT, "%s is corrupt: its members were changed outside Sley",
                        sly_describe_array(use->view, use->role).text);
    if (sly_writes(use) && (use->view->flags & SLEY_ARRAY_READ_ONLY))
        return sly_fail(SLEY_ERROR_READ_ONLY, "%s wraps const memory, and can't be written",
                        sly_describe_array(use->view, use->role).text);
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

static void take_locks(sly_use *uses, int count)
{
    sly_use *order[SLEY_MAX_PARAMETERS_];
    for (int k = 0; k < count; k++) {
        int at = k;
        for (; at > 0 && locks_before(&uses[k], order[at - 1]); at--)
            order[at] = order[at - 1];
        order[at] = &uses[k];
    }
    for (int k = 0; k < count; k++) {
        sly_use *const use = order[k];
        use->holds_lock = k == 0 || order[k - 1]->buffer != use->buffer;
        if (use->holds_lock && use->mode == SLY_READS)
            pthread_rwlock_rdlock(&use->buffer->use_lock);
        else if (use->holds_lock)
            pthread_rwlock_wrlock(&use->buffer->use_lock);
    }
}

sley_status sly_lock(sly_use *uses, int count)
{
    for (int k = 0; k < count; k++) {
        const sley_status status = check_unlocked(&uses[k]);
        if (status != SLEY_OK)
            return status;
        uses[k].replica = NULL;
    }
    take_locks(uses, count);
    for (int k = 0; k < count; k++) {
        const sley_status status = check_locked(&uses[k]);
        if (status != SLEY_OK)
            return sly_unlock(uses, count, status);
    }
    return SLEY_OK;
}

/* Validity is kept for a view's whole footprint, so old bytes are needless only if the view has no gaps. */
static bool needs_old_bytes(const sly_use *use)
{
    return use->mode != SLY_REPLACES || sly_element_count(&use->view->extent) * use->view->type.size !=
                                            use->footprint.bytes.end - use->footprint.bytes.begin;
}

sley_status sly_place(sly_use *uses, int count, sly_device *device)
{
    sley_status status = SLEY_OK;
    for (int k = 0; status == SLEY_OK && k < count; k++) {
        sly_use *const use = &uses[k];
        if (!sly_is_empty(use))
            status = sly_fetch(use->buffer, device, needs_old_bytes(use) ? use->footprint.bytes : (sly_range){0},
                               &use->replica);
        if (status == SLEY_ERROR_CHECK && use->role)
            sly_set_cause("argument %s: %s", use->role, sly_cause());
    }
    for (int k = 0; status == SLEY_OK && k < count; k++)
        if (sly_writes(&uses[k]))
            status = sly_prepare_marks(uses[k].buffer, count);
    return status;
}

sley_status sly_unlock(sly_use *uses, int count, sley_status status)
{
    for (int k = 0; status == SLEY_OK && k < count; k++)
        if (uses[k].replica && sly_writes(&uses[k]))
            sly_mark(uses[k].buffer, uses[k].replica, uses[k].footprint.bytes);
    for (int k = 0; k < count; k++)
        if (uses[k].holds_lock)
            pthread_rwlock_unlock(&uses[k].buffer->use_lock);
    return status;
}

sley_status sly_check_array(const sley_array *view)
{
    sly_use use = {.view = view, .mode = SLY_READS};
    return check_unlocked(&use);
}

sley_status sly_check_element_type(const sly_use *use, sley_type type, const char *other)
{
    const sly_record *const theirs = sly_find_record(type);
    const sly_record *const mine = theirs ? sly_find_record(use->view->type) : NULL;
    if (sly_same_type(use->view->type, type) && (!mine || mine->fields == theirs->fields))
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_TYPE, "%s holds %s, but %s %s", sly_describe_array(use->view, use->role).text,
                    sly_describe_type(use->view->type).text, other, sly_describe_type(type).text);
}
