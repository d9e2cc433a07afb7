#include "runtime/memory/coherence.h"

#include "layout/region.h"
#include "runtime/device/current.h"
#include "runtime/diagnostics/snapshot.h"
#include "runtime/memory/coherence_cache.h"
#include "runtime/memory/replica_transfer.h"
#include "runtime/memory/strided.h"

static sly_range everything(const sly_buffer *buffer)
{
    return (sly_range){0, buffer->bytes};
}

static bool is_tracked(const sly_buffer *buffer)
{
    return buffer->home.valid.capacity > 0;
}

/* A buffer that has only ever been at home keeps no set. This writes it out before anything depends on it. */
static sley_status start_tracking(sly_buffer *buffer)
{
    if (is_tracked(buffer))
        return SLEY_OK;
    sly_range all = everything(buffer);
    const sly_range_set whole = sly_set_of(&all);
    const sley_status status = sly_tree_reserve(&buffer->home.valid, 1);
    if (status == SLEY_OK)
        sly_tree_add(&buffer->home.valid, &whole);
    return status;
}

static void note_whether_home_is_whole(sly_buffer *buffer)
{
    const bool is_whole =
        sly_tree_covers(&buffer->home.valid, everything(buffer)) && !sly_is_dirty_away_from_home(buffer);
    atomic_store_explicit(&buffer->home_whole, is_whole, memory_order_release);
}

static sly_replica **link_to(sly_buffer *buffer, const sly_device *device)
{
    sly_replica **link = &buffer->home.next;
    while (*link && (*link)->device != device)
        link = &(*link)->next;
    return link;
}

sly_replica *sly_replica_on(sly_buffer *buffer, const sly_device *device)
{
    if (buffer->home.device == device)
        return &buffer->home;
    sly_lock_mutex(&buffer->state_lock);
    sly_replica *const replica = *link_to(buffer, device);
    sly_unlock_mutex(&buffer->state_lock);
    return replica;
}

bool sly_is_newer_on(const sly_use *use, const sly_device *device)
{
    sly_buffer *const buffer = use->buffer;
    sly_lock_mutex(&buffer->state_lock);
    sly_replica *const replica = *link_to(buffer, device);
    bool is_newer = replica && sly_tree_has_more(&replica->valid, &buffer->home.valid, use->footprint.bytes);
    for (const sly_strided_entry *entry = buffer->strided; entry && !is_newer; entry = entry->next)
        is_newer = entry->replica == replica && entry->is_dirty && sly_may_share_bytes(&entry->view, use->view);
    sly_unlock_mutex(&buffer->state_lock);
    return is_newer;
}

static sley_status find_replica(sly_buffer *buffer, sly_device *device, sly_replica **result)
{
    sly_replica **const link = link_to(buffer, device);
    sley_status status = start_tracking(buffer);
    *result = buffer->home.device == device ? &buffer->home : *link;
    if (status != SLEY_OK || *result)
        return status;

    sly_replica *const replica = malloc(sizeof *replica);
    sly_allocation *allocation;
    status = replica ? sly_start_snapshot(buffer, device) : sly_out_of_memory();
    if (status == SLEY_OK)
        status = sly_pool_take(&device->pool, sly_queue_on(device), buffer->bytes, &allocation);
    if (status != SLEY_OK) {
        free(replica);
        return status;
    }
    *replica = (sly_replica){.device = device, .memory = allocation->memory, .allocation = allocation};
    *result = *link = replica;
    return SLEY_OK;
}

sley_status sly_add_replica(sly_buffer *buffer, sly_device *device, sly_replica **replica)
{
    *replica = &buffer->home;
    if (buffer->home.device == device)
        return SLEY_OK;
    sly_lock_mutex(&buffer->state_lock);
    const sley_status status = find_replica(buffer, device, replica);
    sly_unlock_mutex(&buffer->state_lock);
    return status;
}

/* Copies those of the wanted bytes that other replicas hold and this one lacks. */
static sley_status fetch_bytes(const sly_use *use, sly_replica *to, const sly_range_set *wanted)
{
    sly_buffer *const buffer = use->buffer;
    sly_range_set missing = {0};
    sley_status status = sly_compare_with_snapshot(buffer, to, wanted);
    for (sly_replica *from = &buffer->home; status == SLEY_OK && from; from = from->next) {
        if (from == to || (status = sly_tree_select(&missing, wanted, &from->valid, &to->valid)) != SLEY_OK ||
            missing.count == 0)
            continue;
        status = sly_tree_reserve(&to->valid, missing.count);
        if (status == SLEY_OK)
            status = sly_transfer_bytes(use, to, from, &missing);
        if (status == SLEY_OK) {
            sly_tree_add(&to->valid, &missing);
            sly_update_snapshot(buffer, to, &missing);
            sly_invalidate_views(buffer->coherence_cache, to, sly_set_bounds(&missing), false);
            note_whether_home_is_whole(buffer);
        }
    }
    sly_set_free(&missing);
    return status;
}

/* Whether the use needs nothing moved, and would change no replica's set. */
static bool is_up_to_date(const sly_use *use)
{
    sly_buffer *const buffer = use->buffer;
    if (buffer->snapshot)
        return false;
    bool is_in_sets = sly_tree_covers(&use->replica->valid, use->footprint.bytes);
    for (sly_replica *other = &buffer->home; is_in_sets && other && sly_writes(use); other = other->next)
        is_in_sets = other == use->replica || !sly_tree_meets(&other->valid, use->footprint.bytes);
    return is_in_sets || sly_is_cached(buffer->coherence_cache, use);
}

/* All of an array of records is taken with the padding of its last block, unless that would have to be fetched. */
static sley_status list_bytes(sly_use *use, sly_range_set *bytes, bool *is_exact)
{
    const sley_array *const view = use->view;
    *is_exact = sly_is_dense(view, use->footprint.bytes);
    if (!*is_exact && (!sly_takes_all_records(use) || use->mode == SLY_REPLACES))
        return sly_list_bytes(bytes, view, SLY_MOST_RUNS, is_exact);
    *bytes = sly_set_of(&use->footprint.bytes);
    return SLEY_OK;
}

static sley_status fetch_view(sly_use *use)
{
    sly_range_set bytes = {0};
    bool is_exact;
    sley_status status = list_bytes(use, &bytes, &is_exact);
    if (status == SLEY_OK && (use->mode != SLY_REPLACES || !is_exact))
        status = fetch_bytes(use, use->replica, &bytes);
    if (status == SLEY_OK && sly_writes(use)) {
        use->written = bytes;
        return SLEY_OK;
    }
    if (status == SLEY_OK && bytes.capacity > 0)
        sly_cache_view(&use->buffer->coherence_cache, use);
    sly_set_free(&bytes);
    return status;
}

static sley_status fetch_locked(sly_use *use)
{
    if (!use->buffer->strided && is_up_to_date(use))
        return SLEY_OK;
    bool is_served;
    sley_status status = sly_fetch_strided(use, &is_served);
    if (status == SLEY_OK && !is_served && !is_up_to_date(use))
        status = fetch_view(use);
    note_whether_home_is_whole(use->buffer);
    return status;
}

sley_status sly_fetch(sly_use *use, sly_device *device)
{
    sly_buffer *const buffer = use->buffer;
    use->replica = &buffer->home;
    if (device == buffer->home.device && sly_home_is_ready(use))
        return SLEY_OK;

    sly_lock_mutex(&buffer->state_lock);
    sley_status status = find_replica(buffer, device, &use->replica);
    if (status == SLEY_OK)
        status = fetch_locked(use);
    sly_unlock_mutex(&buffer->state_lock);
    return status;
}

sley_status sly_bring_home(const sly_use *use)
{
    sly_range all = everything(use->buffer);
    const sly_range_set whole = sly_set_of(&all);
    if (atomic_load(&use->buffer->home_whole))
        return SLEY_OK;
    const sley_status status = sly_flush_strided_entries(use);
    note_whether_home_is_whole(use->buffer);
    return status == SLEY_OK ? fetch_bytes(use, &use->buffer->home, &whole) : status;
}

static sley_status reserve_ranges(sly_buffer *buffer, sley_index ranges)
{
    sley_status status = SLEY_OK;
    for (sly_replica *replica = &buffer->home; status == SLEY_OK && replica; replica = replica->next)
        status = sly_tree_reserve(&replica->valid, ranges);
    return status;
}

sley_status sly_reserve_commit(sly_use *use)
{
    return reserve_ranges(use->buffer, use->buffer->ranges_to_commit += use->written.count);
}

/* Only this replica, or none if it is NULL, holds the bytes. */
static void commit_bytes(sly_buffer *buffer, sly_replica *holder, const sly_range_set *bytes)
{
    SLY_ASSUME(buffer);
    for (sly_replica *replica = &buffer->home; replica; replica = replica->next) {
        if (replica == holder)
            sly_tree_add(&replica->valid, bytes);
        else
            sly_tree_remove(&replica->valid, bytes);
        if (!holder && replica->device->backend->declare)
            replica->device->backend->declare(replica->device->facts.state, replica->memory, bytes, false);
    }
    if (holder != &buffer->home)
        sly_update_snapshot(buffer, holder, bytes);
    sly_invalidate_views(buffer->coherence_cache, holder, sly_set_bounds(bytes), true);
    note_whether_home_is_whole(buffer);
}

void sly_commit(sly_use *use, bool was_written)
{
    if (use->strided_write && was_written) {
        sly_add_strided_entry(use->buffer, use->strided_write);
        note_whether_home_is_whole(use->buffer);
    } else {
        free(use->strided_write);
    }
    use->strided_write = NULL;
    if (use->written.count == 0)
        return;
    if (was_written)
        commit_bytes(use->buffer, use->replica, &use->written);
    if (was_written && use->written.capacity > 0)
        sly_cache_view(&use->buffer->coherence_cache, use);
    use->buffer->ranges_to_commit = 0;
    sly_set_free(&use->written);
}

static sley_status commit_view(sly_buffer *buffer, const sley_array *view, sly_replica *holder, sley_index most_runs)
{
    sly_range_set bytes = {0};
    bool is_exact = false;
    sley_status status = start_tracking(buffer);
    if (status == SLEY_OK)
        status = sly_list_bytes(&bytes, view, most_runs, &is_exact);
    if (status == SLEY_OK)
        status = reserve_ranges(buffer, bytes.count);
    if (status == SLEY_OK && (is_exact || holder)) /* a discard may always be ignored */
        commit_bytes(buffer, holder, &bytes);
    sly_set_free(&bytes);
    return status;
}

static bool contains(const sly_use *use, const sly_strided_entry *entry)
{
    return sly_same_elements(use->view, &entry->view) ||
           (sly_is_dense(use->view, use->footprint.bytes) && sly_range_holds(use->footprint.bytes, entry->bounds));
}

/* Before the view is given to a holder, or to none. A flush would overwrite what the program has just written, so a
 * dirty entry that reaches outside the view is entered in the sets, run by run. */
static sley_status supersede_strided_entries(const sly_use *use, const sly_replica *holder)
{
    for (sly_strided_entry **link = &use->buffer->strided; *link;) {
        const sly_strided_entry *const entry = *link;
        if (entry->replica == holder || !sly_may_share_bytes(&entry->view, use->view)) {
            link = &(*link)->next;
            continue;
        }
        if (entry->is_dirty && !contains(use, entry)) {
            const sley_status status = commit_view(use->buffer, &entry->view, entry->replica, INT64_MAX);
            if (status != SLEY_OK)
                return status;
        }
        sly_remove_strided_entry(link);
    }
    return SLEY_OK;
}

/* Where a device has newer bytes between the view's elements, those must stay its own, whatever that costs. */
sley_status sly_set_home_valid(const sly_use *use)
{
    sly_buffer *const buffer = use->buffer;
    sly_replica *const home = &buffer->home;
    sly_strided_entry *entry = NULL;
    if (!is_tracked(buffer))
        return SLEY_OK;
    sley_status status = supersede_strided_entries(use, home);
    if (status == SLEY_OK)
        status = sly_make_strided_entry(use, home, &entry);
    if (entry)
        sly_add_strided_entry(buffer, entry);
    else if (status == SLEY_OK)
        status = commit_view(buffer, use->view, home,
                             sly_tree_covers(&home->valid, use->footprint.bytes) ? SLY_MOST_RUNS : INT64_MAX);
    note_whether_home_is_whole(buffer);
    return status;
}

sley_status sly_invalidate(const sly_use *use)
{
    const sley_status status = supersede_strided_entries(use, NULL);
    return status == SLEY_OK ? commit_view(use->buffer, use->view, NULL, SLY_MOST_RUNS) : status;
}
