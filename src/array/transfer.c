/* Moving elements between a view and plain host memory. It is done at the buffer's home, so that reading an array from
 * any thread never makes a copy of it on that thread's device. */
#include "array/array.h"
#include "array/host_pointer.h"
#include "array/view.h"
#include "base/util.h"
#include "runtime/coherence.h"

#include <sley/data.h>

/* One of the two pointers is set, and that gives the direction. */
typedef struct host_side {
    const char *source;
    char *destination;
} host_side;

static host_side advanced(host_side host, sley_index bytes)
{
    return host.source ? (host_side){.source = host.source + bytes}
                       : (host_side){.destination = host.destination + bytes};
}

static sley_status move_bytes(sly_device *device, void *memory, sley_index offset, host_side host, sley_index bytes)
{
    return host.source ? sly_device_write(device, memory, offset, host.source, bytes)
                       : sly_device_read(device, host.destination, memory, offset, bytes);
}

/* The device packs or unpacks a box that is scattered or in blocks, so that only its elements cross the bus. `staging`
 * has room for them. */
static sley_status move_box(const sly_replica *home, const sley_array *box, host_side host, void *staging)
{
    sly_device *const device = home->device;
    sley_type plain = box->type;
    plain.record = 0;
    const sley_array packed = sly_row_major(plain, &box->extent);
    const sley_index bytes = sly_element_count(&box->extent) * box->type.size;
    if (sly_is_row_major(box))
        return move_bytes(device, home->memory, sly_first_byte(box), host, bytes);
    if (!staging)
        return host.source ? sly_device_copy(device, home->memory, box, host.source, &packed)
                           : sly_device_copy(device, host.destination, &packed, home->memory, box);

    sley_status status = host.source ? SLEY_OK : sly_device_copy(device, staging, &packed, home->memory, box);
    if (status == SLEY_OK)
        status = move_bytes(device, staging, 0, host, bytes);
    if (status == SLEY_OK && host.source)
        status = sly_device_copy(device, home->memory, box, staging, &packed);
    return status;
}

/* Host memory may be wrapped by the very array, as in downloading a reversed view onto itself. */
static bool lies_in_home(const sly_buffer *buffer, host_side host, sley_index bytes)
{
    const sley_index home = (sley_index)buffer->home.memory;
    const sley_index start = host.source ? (sley_index)host.source : (sley_index)host.destination;
    return buffer->home.device->backend->is_host &&
           sly_ranges_meet((sly_range){home, home + buffer->bytes}, (sly_range){start, start + bytes});
}

static sley_status move_boxes(const sly_use *whole, sly_range elements, host_side host, sley_index most, void *staging)
{
    sly_buffer *const buffer = whole->buffer;
    sley_status status = SLEY_OK;
    while (status == SLEY_OK && elements.begin < elements.end) {
        const sley_array box = sly_next_box(whole->view, elements.begin, sly_min(most, elements.end - elements.begin));
        const sley_index count = sly_element_count(&box.extent);
        sly_use part = {.view = &box, .mode = whole->mode, .buffer = buffer};
        (void)sly_find_footprint(&box, &part.footprint);
        status = sly_place(&part, 1, buffer->home.device);
        if (status == SLEY_OK)
            status = move_box(&buffer->home, &box, host, staging);
        status = sly_unlock(&part, 1, status); /* it holds no lock: this records the write */
        host = advanced(host, count * box.type.size);
        elements.begin += count;
    }
    return status;
}

static sley_status move_locked(const sly_use *use, sly_range elements, host_side host)
{
    sly_device *const device = use->buffer->home.device;
    const sley_index element = use->view->type.size, count = elements.end - elements.begin;
    if (lies_in_home(use->buffer, host, count * element))
        return sly_fail(SLEY_ERROR_OVERLAP, "the host memory lies inside %s: use sley_update_host or sley_host_changed",
                        sly_describe_array(use->view, NULL).text);
    if (device->backend->is_host || sly_is_row_major(use->view))
        return move_boxes(use, elements, host, count, NULL);

    const sley_index most = sly_min(count, sly_divide_up(32 * SLY_MIB, element));
    sly_block *staging = NULL;
    sley_status status = sly_pool_take(&device->pool, most * element, &staging);
    if (status == SLEY_OK)
        status = move_boxes(use, elements, host, most, staging->memory);
    sly_pool_give(&device->pool, staging);
    return status;
}

/* A buffer that is partly filled may be downloaded whole, but a read that gets no value at all is a mistake. */
static sley_status check_has_values(const sly_use *use)
{
    const sly_replica *const home = &use->buffer->home;
    const sly_backend *const backend = home->device->backend;
    if (!backend->has_values || backend->has_values(home->device->facts.state, home->memory, use->footprint.bytes))
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_CHECK, "what is read from %s was never written",
                    sly_describe_array(use->view, NULL).text);
}

static sley_status move_elements(const sley_array *view, sly_mode mode, sly_range elements, host_side host)
{
    sly_use use = {.view = view, .mode = mode};
    sley_status status = sly_lock(&use, 1);
    if (status != SLEY_OK)
        return status;
    if (elements.begin < elements.end) {
        status = move_locked(&use, elements, host);
        if (status == SLEY_OK && host.destination)
            status = check_has_values(&use);
    }
    return sly_unlock(&use, 1, status);
}

sley_status sly_upload(const sley_array *view, sley_index first, sley_index count, const void *host)
{
    return move_elements(view, SLY_REPLACES, (sly_range){first, first + count}, (host_side){.source = host});
}

sley_status sly_download(const sley_array *view, sley_index first, sley_index count, void *host)
{
    return move_elements(view, SLY_READS, (sly_range){first, first + count}, (host_side){.destination = host});
}

sley_status sley_upload_(sley_array array, const void *host, sley_type type, sley_index count)
{
    sley_status status = sly_check_host_pointer(&array, host, type, count > 0);
    if (status == SLEY_OK && count < 0)
        status = sly_fail(SLEY_ERROR_SIZE, "count %ld is negative", count);
    if (status == SLEY_OK && count > sley_count(array))
        status = sly_fail(SLEY_ERROR_SIZE, "%ld elements don't fit in %s, which has %ld", count,
                          sly_describe_array(&array, NULL).text, sley_count(array));
    return sly_report("sley_upload", status == SLEY_OK ? sly_upload(&array, 0, count, host) : status);
}

sley_status sley_download_(void *host, sley_type type, sley_index capacity, sley_array array)
{
    const sley_index count = sley_count(array);
    sley_status status = sly_check_host_pointer(&array, host, type, count > 0);
    if (status == SLEY_OK && capacity < count)
        status = sly_fail(SLEY_ERROR_SIZE, "%s has %ld elements, but the host has room for %ld",
                          sly_describe_array(&array, NULL).text, count, capacity);
    return sly_report("sley_download", status == SLEY_OK ? sly_download(&array, 0, count, host) : status);
}

sley_status sley_get_(void *element, sley_type type, sley_array array, sley_extent index)
{
    sley_status status = sly_check_host_pointer(&array, element, type, true);
    if (status == SLEY_OK)
        status = sly_element_view(&array, &index);
    return sly_report("sley_get", status == SLEY_OK ? sly_download(&array, 0, 1, element) : status);
}

sley_status sley_set_(sley_array array, const void *element, sley_type type, sley_extent index)
{
    sley_status status = sly_check_host_pointer(&array, element, type, true);
    if (status == SLEY_OK)
        status = sly_element_view(&array, &index);
    return sly_report("sley_set", status == SLEY_OK ? sly_upload(&array, 0, 1, element) : status);
}
