#include "runtime/memory/strided.h"

#include "layout/region.h"
#include "runtime/memory/replica_transfer.h"

/* Each use looks through the entries, so only the latest few are kept. */
enum { MOST_ENTRIES = 32 };

/* A replica whose set has all of the use's footprint: this one if it can be. NULL if the view needs no entry. The
 * checking device's snapshots follow the sets alone. */
static sly_replica *find_source(const sly_use *use, sly_replica *preferred)
{
    if (use->buffer->snapshot || !sly_has_many_short_runs(use->view))
        return NULL;
    if (sly_tree_covers(&preferred->valid, use->footprint.bytes))
        return preferred;
    sly_replica *replica = &use->buffer->home;
    while (replica && !sly_tree_covers(&replica->valid, use->footprint.bytes))
        replica = replica->next;
    return replica;
}

static sly_strided_entry **link_to(sly_buffer *buffer, const sly_replica *replica, const sley_array *view)
{
    sly_strided_entry **link = &buffer->strided;
    while (*link && ((*link)->replica != replica || !sly_same_elements(&(*link)->view, view)))
        link = &(*link)->next;
    return link;
}

static sley_status make_entry(const sly_use *use, sly_replica *replica, bool is_dirty, sly_strided_entry **entry)
{
    *entry = malloc(sizeof **entry);
    if (!*entry)
        return sly_out_of_memory();
    **entry = (sly_strided_entry){*use->view, use->footprint.bytes, replica, is_dirty, NULL};
    return SLEY_OK;
}

sley_status sly_make_strided_entry(const sly_use *use, sly_replica *replica, sly_strided_entry **entry)
{
    *entry = NULL;
    return find_source(use, replica) ? make_entry(use, replica, true, entry) : SLEY_OK;
}

void sly_remove_strided_entry(sly_strided_entry **link)
{
    sly_strided_entry *const entry = *link;
    *link = entry->next;
    free(entry);
}

void sly_add_strided_entry(sly_buffer *buffer, sly_strided_entry *entry)
{
    sly_strided_entry **const old = link_to(buffer, entry->replica, &entry->view);
    if (*old)
        sly_remove_strided_entry(old);
    entry->next = buffer->strided;
    buffer->strided = entry;
}

static sley_status flush(const sly_use *use, sly_strided_entry *entry)
{
    sley_status status = SLEY_OK;
    for (sly_replica *other = &use->buffer->home; entry->is_dirty && status == SLEY_OK && other; other = other->next)
        if (other != entry->replica && sly_tree_meets(&other->valid, entry->bounds))
            status = sly_transfer_view(use, other, entry->replica, &entry->view);
    if (status == SLEY_OK)
        entry->is_dirty = false;
    return status;
}

sley_status sly_flush_strided_entries(const sly_use *use)
{
    sley_status status = SLEY_OK;
    for (sly_strided_entry *entry = use->buffer->strided; status == SLEY_OK && entry; entry = entry->next)
        status = flush(use, entry);
    return status;
}

bool sly_is_dirty_away_from_home(const sly_buffer *buffer)
{
    for (const sly_strided_entry *entry = buffer->strided; entry; entry = entry->next)
        if (entry->is_dirty && entry->replica != &buffer->home)
            return true;
    return false;
}

/* An entry on the use's own replica matters only if a transfer is about to overwrite it. `takes_gaps` says that the
 * bytes between the use's elements may move too. */
static sley_status resolve_conflicts(const sly_use *use, bool needs_transfer, bool takes_gaps)
{
    sly_strided_entry **link = &use->buffer->strided;
    for (int position = 0; *link; position++) {
        sly_strided_entry *const entry = *link;
        const bool is_elsewhere = entry->replica != use->replica;
        const bool conflicts = (is_elsewhere || needs_transfer) &&
                               sly_ranges_meet(entry->bounds, use->footprint.bytes) &&
                               (takes_gaps || sly_may_share_bytes(&entry->view, use->view));
        const bool is_evicted = position >= MOST_ENTRIES;
        const sley_status status = conflicts || is_evicted ? flush(use, entry) : SLEY_OK;
        if (status != SLEY_OK)
            return status;
        if (is_evicted || (conflicts && is_elsewhere && sly_writes(use)))
            sly_remove_strided_entry(link);
        else
            link = &entry->next;
    }
    return SLEY_OK;
}

static sley_status fetch_whole_view(const sly_use *use, const sly_replica *source)
{
    sly_strided_entry *entry;
    sley_status status = make_entry(use, use->replica, false, &entry);
    if (status == SLEY_OK)
        status = sly_transfer_view(use, use->replica, source, use->view);
    if (status == SLEY_OK)
        sly_add_strided_entry(use->buffer, entry);
    else
        free(entry);
    return status;
}

sley_status sly_fetch_strided(sly_use *use, bool *is_served)
{
    const bool is_listed = !use->buffer->snapshot && *link_to(use->buffer, use->replica, use->view);
    const sly_replica *const source = is_listed ? use->replica : find_source(use, use->replica);
    *is_served = source != NULL;
    if (!source) {
        const bool is_held = sly_tree_covers(&use->replica->valid, use->footprint.bytes);
        return resolve_conflicts(use, !is_held, use->view->type.record || !sly_is_listed_exactly(use->view));
    }

    const bool needs_transfer = source != use->replica && use->mode != SLY_REPLACES;
    sley_status status = resolve_conflicts(use, needs_transfer, false);
    if (status == SLEY_OK && needs_transfer)
        status = fetch_whole_view(use, source);
    if (status == SLEY_OK && sly_writes(use))
        status = make_entry(use, use->replica, true, &use->strided_write);
    return status;
}
