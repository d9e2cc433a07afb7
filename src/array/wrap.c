/* Arrays over the program's memory, or over pinned memory: buffers whose home is that memory, on the CPU. */
#include "array/array.h"
#include "array/wrap_registry.h"
#include "runtime/diagnostics/failed.h"
#include "runtime/diagnostics/snapshot.h"
#include "runtime/memory/coherence.h"
#include "runtime/memory/lent_wraps.h"
#include "runtime/memory/plain_wrap.h"
#include "runtime/queue/pending_findings.h"

#include <sley/transfer.h>
#include <sley/wrap.h>

sley_status sly_check_wrap_use(int use)
{
    if (use != SLEY_READ && use != (SLEY_READ | SLEY_WRITE))
        return sly_fail(SLEY_ERROR_ARGUMENT, "use %d is neither SLEY_READ nor SLEY_READ | SLEY_WRITE", use);
    return SLEY_OK;
}

static sley_status check_host(const void *host, sley_type type, sley_index bytes, int use)
{
    if (!host && bytes > 0)
        return sly_fail(SLEY_ERROR_ARGUMENT, "the pointer is NULL");
    if ((uintptr_t)host % type.alignment != 0)
        return sly_fail(SLEY_ERROR_ARGUMENT, "address %p is not a multiple of %d, as %s needs", host, type.alignment,
                        sley_type_name(type));
    return sly_check_wrap_use(use);
}

SLEY_NOT_READ_(3)
static sley_status wrap(sley_array *array, sley_type type, const void *host, const sley_extent *extent, int use,
                        sly_pinned *pinned)
{
    const union {
        const void *given;
        void *kept; /* the read-only flag stands in for const from here on */
    } memory = {host};
    sly_device *cpu;
    sly_wrap *registered = NULL;
    sly_buffer *buffer;
    sley_index bytes;

    sley_status status = sly_storage_bytes(type, extent, &bytes);
    if (status == SLEY_OK)
        status = check_host(host, type, bytes, use);
    if (status == SLEY_OK)
        status = sly_host_device(&cpu);
    if (status == SLEY_OK)
        status = sly_register_wrap(host, bytes, use & SLEY_WRITE, &registered);
    if (status == SLEY_OK)
        status = sly_buffer_create(cpu, memory.kept, pinned ? &pinned->allocation : NULL, &buffer);

    if (status == SLEY_OK) {
        buffer->wrap = registered;
        buffer->pinned = pinned;
        buffer->is_plain_wrap = !pinned;
        *array = sly_row_major(type, extent);
        sly_buffer_set_size(buffer, &array->extent, bytes);
        array->flags = SLEY_ARRAY_OWNER | (use & SLEY_WRITE ? 0 : SLEY_ARRAY_READ_ONLY);
        array->id = atomic_load(&buffer->id);
    } else if (registered) {
        sly_unregister_wrap(registered);
    }
    return status;
}

static sley_status create_pinned(sley_array *array, sley_type type, const sley_extent *extent)
{
    sly_device *device;
    sly_pinned *pinned = NULL;
    sley_index bytes;
    sley_status status = sly_storage_bytes(type, extent, &bytes);
    if (status == SLEY_OK)
        status = sly_working_device(&device);
    if (status == SLEY_OK)
        status = sly_pin(device, bytes, &pinned);
    if (status == SLEY_OK)
        status = wrap(array, type, pinned->allocation.memory, extent, SLEY_READ | SLEY_WRITE, pinned);
    if (status != SLEY_OK)
        sly_unpin(pinned);
    return status;
}

/* A device's memory goes back to a library that knows nothing of Sley's queues. */
static sley_status bring_back(const sly_use *owner)
{
    sly_allocation *const allocation = owner->buffer->home.allocation;
    sly_device *cpu;
    sley_status status = sly_merge_lent_views(owner);
    if (status == SLEY_OK)
        status = sly_bring_home(owner);
    if (status == SLEY_OK)
        status = sly_take_suspects_finding(&owner->buffer->suspects);
    if (status == SLEY_OK && allocation && (status = sly_host_device(&cpu)) == SLEY_OK)
        status = sly_order_use(allocation, cpu->queue, sly_all_of(allocation), true);
    return status;
}

bool sly_unwrap(const sly_use *owner, sley_status *status)
{
    *status = owner->buffer->pinned ? SLEY_OK : bring_back(owner);
    /* Each queue's finding stops the transfer once, and must not cost these values. A changed snapshot does so always.
     */
    sley_status last = *status;
    for (uint64_t slot = 0; last == SLEY_ERROR_CHECK && sly_queue_in_slot(slot); slot++)
        last = bring_back(owner);
    if (last != SLEY_OK)
        *status = last;
    if (last != SLEY_OK && last != SLEY_ERROR_CHECK && last != SLEY_ERROR_LOST)
        return false;
    sly_forget_lent_views(owner->buffer);
    sly_unregister_wrap(owner->buffer->wrap);
    return true;
}

static sley_status check_wrapped(const sly_use *use)
{
    if (sly_wraps_host_memory(use->buffer))
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_ARGUMENT, "%s wraps no host memory: use sley_upload and sley_download",
                    sly_describe_array(use->view, NULL).text);
}

static sley_status find_host_data(const sly_use *use, char **data)
{
    static _Alignas(256) char nothing; /* an empty wrap's own pointer may be NULL */
    sley_status status = check_wrapped(use);
    if (status == SLEY_OK)
        status = sly_refuse_blocks(use->view);
    if (status == SLEY_OK)
        *data = sly_is_empty(use) ? &nothing : (char *)use->buffer->home.memory + sly_first_byte(use->view);
    return status;
}

/* The program may go on to write pinned memory and not say so. So this waits for the queues that read it too, and takes
 * other devices' copies to be stale. */
static sley_status update_host(sly_use *use)
{
    sly_queue *const host = use->buffer->home.device->queue;
    sley_status status = check_wrapped(use);
    if (status == SLEY_OK)
        status = sly_place(use, 1, host);
    if (status == SLEY_OK)
        status = sly_order_use(use->buffer->home.allocation, host, use->footprint.bytes, true);
    if (status == SLEY_OK && use->buffer->pinned && !sly_is_empty(use))
        status = sly_set_home_valid(use);
    return status;
}

static sley_status host_changed(sly_use *use)
{
    if (use->buffer->is_plain_wrap) /* only a DLPack tensor can have a copy to renew */
        return update_host(use);
    const sley_status status = check_wrapped(use);
    return status != SLEY_OK || sly_is_empty(use) ? status : sly_set_home_valid(use);
}

/* Its replicas hold no valid bytes, so the home is whole, as that of a new wrap is. */
static sley_status make_resident(sly_use *use)
{
    sly_buffer *const buffer = use->buffer;
    if (!buffer->is_plain_wrap)
        return buffer->wrap ? SLEY_OK : check_wrapped(use);
    if (buffer->has_lent_views && buffer->holders > 1)
        return sly_fail(SLEY_ERROR_NOT_OWNER, "%s is lent through DLPack: make it resident first, or call the deleter",
                        sly_describe_array(use->view, NULL).text);
    sley_status status = sly_merge_lent_views(use);
    buffer->is_plain_wrap = false;
    for (const sly_replica *replica = buffer->home.next; status == SLEY_OK && replica; replica = replica->next)
        status = sly_start_snapshot(buffer, replica->device);
    buffer->is_plain_wrap = status != SLEY_OK;
    if (status == SLEY_OK) {
        sly_forget_lent_views(buffer);
        buffer->has_discard = false;
    }
    return status;
}

static sley_status discard(sly_use *use)
{
    if (use->view->flags & SLEY_ARRAY_READ_ONLY)
        return sly_fail_read_only(use);
    if (sly_is_empty(use))
        return SLEY_OK;
    if (!use->buffer->is_plain_wrap)
        return sly_invalidate(use);
    sly_note_discard(use);
    return SLEY_OK;
}

static sley_status manage(const char *call, const sley_array *view, sley_status (*action)(sly_use *))
{
    sly_use use = {view, call, .mode = SLY_MANAGES};
    sley_status status = sly_refuse_while_recording();
    if (status == SLEY_OK)
        status = sly_lock(&use, 1);
    return sly_report(call, status == SLEY_OK ? sly_unlock(&use, 1, action(&use)) : status);
}

sley_array sley_wrap_as(sley_type type, const void *host, sley_extent extent, int use)
{
    sley_array array;
    return sly_report_array("sley_wrap", wrap(&array, type, host, &extent, use, NULL), &array);
}

sley_array sley_create_pinned_as(sley_type type, sley_extent extent)
{
    sley_array array;
    return sly_report_array("sley_create_pinned", create_pinned(&array, type, &extent), &array);
}

void *sley_host_data(sley_array array)
{
    sly_use use = {.view = &array, .mode = SLY_READS};
    char *data = NULL;
    sley_status status = sly_lock(&use, 1);
    if (status == SLEY_OK)
        status = sly_unlock(&use, 1, find_host_data(&use, &data));
    (void)sly_report(__func__, status);
    return data;
}

sley_status sley_make_resident(sley_array array)
{
    return manage(__func__, &array, make_resident);
}

sley_status sley_update_host(sley_array array)
{
    return manage(__func__, &array, update_host);
}

sley_status sley_host_changed(sley_array array)
{
    return manage(__func__, &array, host_changed);
}

sley_status sley_discard(sley_array array)
{
    return manage(__func__, &array, discard);
}
