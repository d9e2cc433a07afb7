#include "runtime/memory/buffer.h"

#include "base/os/lock.h"
#include "runtime/diagnostics/failed.h"
#include "runtime/memory/strided.h"

#include <stdio.h>
#include <string.h>

/* An id is a generation above a slot number. */
enum { CHUNK_SLOTS = 1 << 10, CHUNKS = 1 << 14, SLOTS = CHUNK_SLOTS * CHUNKS };

static sly_mutex lock;
static sly_mutex label_lock; /* so that a message can be made under any other lock */
static sly_buffer *_Atomic chunks[CHUNKS];
static int chunk_count;
static sly_buffer *free_slots;

static sley_status add_chunk(void)
{
    if (chunk_count == CHUNKS)
        return sly_fail(SLEY_ERROR_MEMORY, "%d arrays exist, and that is the limit", SLOTS);
    sly_buffer *const chunk = sly_allocate_aligned(_Alignof(sly_buffer), CHUNK_SLOTS * sizeof *chunk);
    if (!chunk)
        return sly_out_of_memory();
    for (int k = CHUNK_SLOTS - 1; k >= 0; k--) {
        chunk[k] = (sly_buffer){.last_id = (uint64_t)chunk_count * CHUNK_SLOTS + (uint64_t)k, .next_free = free_slots};
        free_slots = &chunk[k];
    }
    atomic_store_explicit(&chunks[chunk_count++], chunk, memory_order_release);
    return SLEY_OK;
}

sley_status sly_buffer_create(sly_device *device, void *memory, sly_allocation *allocation, sly_buffer **buffer)
{
    sly_lock_mutex(&lock);
    const sley_status status = free_slots ? SLEY_OK : add_chunk();
    sly_buffer *const slot = free_slots;
    if (status == SLEY_OK)
        free_slots = slot->next_free;
    sly_unlock_mutex(&lock);
    if (status != SLEY_OK)
        return status;

    slot->home = (sly_replica){.device = device, .memory = memory, .allocation = allocation};
    slot->wrap = NULL;
    slot->is_plain_wrap = false;
    atomic_store_explicit(&slot->has_discard, false, memory_order_relaxed);
    atomic_store_explicit(&slot->suspects, 0, memory_order_relaxed);
    slot->lender = (sly_lender){0};
    atomic_store_explicit(&slot->holders, 1, memory_order_relaxed);
    slot->pinned = NULL;
    slot->site = NULL;
    slot->last_id += SLOTS;
    atomic_store(&slot->home_whole, true);
    atomic_store(&slot->id, slot->last_id);
    *buffer = slot;
    return SLEY_OK;
}

void sly_buffer_set_size(sly_buffer *buffer, const sley_extent *extent, sley_index bytes)
{
    buffer->bytes = bytes;
    buffer->count = sly_element_count(extent);
    buffer->length = extent->size[0];
}

void sly_buffer_drop_replicas(sly_buffer *buffer)
{
    while (buffer->home.next) {
        sly_replica *const replica = buffer->home.next;
        buffer->home.next = replica->next;
        sly_pool_give(&replica->device->pool, replica->allocation);
        sly_tree_free(&replica->valid);
        free(replica);
    }
    sly_tree_free(&buffer->home.valid);
    while (buffer->strided)
        sly_remove_strided_entry(&buffer->strided);
    free(buffer->snapshot);
    buffer->snapshot = NULL;
    free(buffer->coherence_cache);
    buffer->coherence_cache = NULL;
    atomic_store(&buffer->home_whole, true);
}

static char *swap_label(sly_buffer *buffer, char *label)
{
    sly_lock_mutex(&label_lock);
    char *const old = buffer->label;
    buffer->label = label;
    sly_unlock_mutex(&label_lock);
    return old;
}

void sly_wait_for_borrowers(sly_buffer *buffer)
{
    for (sly_replica *replica = &buffer->home; replica; replica = replica->next) {
        const sly_sharing *const sharing = replica->device->backend->sharing;
        if (replica->was_lent && atomic_exchange(&replica->was_lent, false) && sharing && sharing->finish_everything)
            sharing->finish_everything(replica->device->facts.state);
    }
}

static void free_storage(sly_buffer *buffer)
{
    sly_wait_for_borrowers(buffer);
    sly_buffer_drop_replicas(buffer);
    if (buffer->pinned)
        sly_unpin(buffer->pinned);
    else if (buffer->wrap)
        sly_free_allocation(buffer->home.allocation);
    else
        sly_pool_give(&buffer->home.device->pool, buffer->home.allocation);
    if (buffer->lender.release)
        buffer->lender.release(buffer->lender.context);
}

void sly_buffer_destroy(sly_buffer *buffer)
{
    sly_lock_mutex(&buffer->state_lock);
    atomic_store(&buffer->id, 0);
    free(buffer->label ? swap_label(buffer, NULL) : NULL);
    sly_unlock_mutex(&buffer->state_lock);
    sly_unlock_rwlock(&buffer->use_lock);
    sly_buffer_end_loan(buffer);
}

void sly_buffer_lend(sly_buffer *buffer, sly_replica *replica)
{
    buffer->holders++;
    if (replica)
        replica->was_lent = true;
}

void sly_buffer_end_loan(sly_buffer *buffer)
{
    if (--buffer->holders > 0)
        return;
    free_storage(buffer);
    sly_lock_mutex(&lock);
    if (buffer->last_id <= UINT64_MAX - SLOTS) { /* a slot that has run out of generations retires */
        buffer->next_free = free_slots;
        free_slots = buffer;
    }
    sly_unlock_mutex(&lock);
}

static inline sly_buffer *live_buffer(const sley_array *array)
{
    const uint64_t slot = array->id % SLOTS;
    sly_buffer *const chunk = atomic_load_explicit(&chunks[slot / CHUNK_SLOTS], memory_order_acquire);
    if (array->status != SLEY_OK || array->id == 0 || !chunk)
        return NULL;
    sly_buffer *const buffer = &chunk[slot % CHUNK_SLOTS];
    return atomic_load_explicit(&buffer->id, memory_order_acquire) == array->id ? buffer : NULL;
}

void sly_visit_buffers(void (*visit)(sly_buffer *buffer, void *context), void *context)
{
    sly_buffer *chunk;
    for (int k = 0; k < CHUNKS && (chunk = atomic_load(&chunks[k])); k++) {
        for (sly_buffer *buffer = chunk; buffer < chunk + CHUNK_SLOTS; buffer++) {
            if (atomic_load(&buffer->id) == 0 || !sly_try_mutex(&buffer->state_lock))
                continue;
            if (atomic_load(&buffer->id) != 0)
                visit(buffer, context);
            sly_unlock_mutex(&buffer->state_lock);
        }
    }
}

sley_array sley_made_at_(sley_array array, const char *site)
{
    sly_buffer *const buffer = live_buffer(&array);
    if (buffer)
        buffer->site = site;
    return array;
}

static sly_phrase describe_role(const char *role)
{
    return role ? sly_phrase_of("argument %s", role) : sly_phrase_of("the array");
}

sley_status sly_fail_destroyed(const char *role)
{
    return sly_fail(SLEY_ERROR_DESTROYED, "%s has been destroyed, or is a view of an array that has",
                    describe_role(role).text);
}

sley_status sly_buffer_find(const sley_array *array, const char *role, sly_buffer **buffer)
{
    *buffer = live_buffer(array);
    if (*buffer)
        return SLEY_OK;
    if (array->status != SLEY_OK)
        return sly_recall_failure("an array", (sley_status)array->status, array->id);
    if (array->id == 0)
        return sly_fail(SLEY_ERROR_DESTROYED, "%s has been destroyed, or was never created", describe_role(role).text);
    return sly_fail_destroyed(role);
}

void sly_copy_label(char *label, size_t size, const sley_array *array)
{
    const sly_buffer *const buffer = live_buffer(array);
    sly_lock_mutex(&label_lock);
    (void)snprintf(label, size, "%s", buffer && buffer->label ? buffer->label : "");
    sly_unlock_mutex(&label_lock);
}

sly_phrase sly_describe_array(const sley_array *array, const char *role)
{
    char label[101];
    sly_copy_label(label, sizeof label, array);
    if (!label[0])
        return describe_role(role);
    return role ? sly_phrase_of("argument %s ('%s')", role, label) : sly_phrase_of("'%s'", label);
}

static sley_status set_label(const sley_array *array, const char *label)
{
    sly_buffer *buffer;
    const sley_status status = sly_buffer_find(array, NULL, &buffer);
    if (status != SLEY_OK)
        return status;
    char *spare = label ? strdup(label) : NULL;
    if (label && !spare)
        return sly_out_of_memory();

    sly_lock_mutex(&buffer->state_lock);
    const bool alive = atomic_load(&buffer->id) == array->id;
    if (alive)
        spare = swap_label(buffer, spare);
    sly_unlock_mutex(&buffer->state_lock);
    free(spare);
    return alive ? SLEY_OK : sly_fail_destroyed(NULL);
}

sley_status sley_set_label(sley_array array, const char *label)
{
    return sly_report(__func__, set_label(&array, label));
}

const char *sley_label(sley_array array)
{
    sly_buffer *const buffer = live_buffer(&array);
    if (!buffer)
        return "";
    sly_lock_mutex(&label_lock);
    const char *const label = buffer->label ? buffer->label : "";
    sly_unlock_mutex(&label_lock);
    return label;
}
