/* Arrays over the program's memory: buffers whose home is that memory, on the CPU. */
#include "array/array.h"
#include "array/wrap_registry.h"
#include "runtime/coherence.h"
#include "runtime/failed.h"

#include <sley/wrap.h>

static sley_status check_host(const void *host, sley_type type, sley_index bytes, int use)
{
    if (use != SLEY_READ && use != (SLEY_READ | SLEY_WRITE))
        return sly_fail(SLEY_ERROR_ARGUMENT, "use %d is neither SLEY_READ nor SLEY_READ | SLEY_WRITE", use);
    if (!host && bytes > 0)
        return sly_fail(SLEY_ERROR_ARGUMENT, "the pointer is NULL");
    if ((uintptr_t)host % type.alignment != 0)
        return sly_fail(SLEY_ERROR_ARGUMENT, "address %p is not a multiple of %d, as %s needs", host, type.alignment,
                        sley_type_name(type));
    return SLEY_OK;
}

static sley_status wrap(sley_array *array, sley_type type, const void *host, const sley_extent *extent, int use)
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
        status = sly_buffer_create(cpu, memory.kept, NULL, &buffer);

    if (status == SLEY_OK) {
        buffer->wrap = registered;
        *array = sly_row_major(type, extent);
        sly_buffer_set_size(buffer, &array->extent, bytes);
        array->flags = SLEY_ARRAY_OWNER | (use & SLEY_WRITE ? 0 : SLEY_ARRAY_READ_ONLY);
        array->id = atomic_load(&buffer->id);
    } else if (registered) {
        sly_unregister_wrap(registered);
    }
    return status;
}

static sley_status bring_home(sly_buffer *buffer, sly_range bytes)
{
    sly_replica *home;
    return sly_fetch(buffer, buffer->home.device, bytes, &home);
}

sley_status sly_unwrap(sly_buffer *buffer)
{
    const sly_range all = {0, buffer->bytes};
    const sley_status status = bring_home(buffer, all);
    if (status == SLEY_ERROR_CHECK) /* some kernel's mistake came up while waiting, and must not cost these values */
        (void)bring_home(buffer, all);
    sly_unregister_wrap(buffer->wrap);
    return status;
}

static sley_status check_wrapped(const sly_use *use)
{
    if (use->buffer->wrap)
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_ARGUMENT, "%s wraps no host memory: use sley_upload and sley_download",
                    sly_describe_array(use->view, NULL).text);
}

static sley_status update_host(const sly_use *use)
{
    const sley_status status = check_wrapped(use);
    return status == SLEY_OK ? bring_home(use->buffer, use->footprint.bytes) : status;
}

static sley_status host_changed(const sly_use *use)
{
    sly_buffer *const buffer = use->buffer;
    sley_status status = check_wrapped(use);
    if (status != SLEY_OK || sly_is_empty(use))
        return status;
    /* Where a device has newer bytes between the view's elements, those must stay its own. */
    if (!atomic_load(&buffer->home_whole) && !sly_set_covers(&buffer->home.valid, use->footprint.bytes))
        return sly_mark_view(buffer, &buffer->home, use->view);
    status = sly_prepare_marks(buffer, 1);
    if (status == SLEY_OK)
        sly_mark(buffer, &buffer->home, use->footprint.bytes);
    return status;
}

static sley_status discard(const sly_use *use)
{
    return sly_is_empty(use) ? SLEY_OK : sly_mark_view(use->buffer, NULL, use->view);
}

static sley_status manage(const char *call, const sley_array *view, sley_status (*action)(const sly_use *))
{
    sly_use use = {.view = view, .mode = SLY_MANAGES};
    const sley_status status = sly_lock(&use, 1);
    return sly_report(call, status == SLEY_OK ? sly_unlock(&use, 1, action(&use)) : status);
}

sley_array sley_wrap_as(sley_type type, const void *host, sley_extent extent, int use)
{
    sley_array array;
    return sly_report_array("sley_wrap", wrap(&array, type, host, &extent, use), &array);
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
