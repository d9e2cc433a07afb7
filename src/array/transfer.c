/* Moving elements between a view and plain host memory. It is done at the buffer's home, so that reading an array from
 * any thread never makes a copy of it on that thread's device. */
#include "runtime/transfer/transfer.h"
#include "array/array.h"
#include "array/host_pointer.h"
#include "array/view.h"
#include "array/wrap_registry.h"
#include "runtime/diagnostics/snapshot.h"
#include "runtime/memory/coherence.h"
#include "runtime/queue/event.h"

#include <sley/data.h>
#include <sley/transfer.h>

typedef struct request {
    const char *call;
    const sley_array *view;
    sly_range elements;
    bool is_upload, may_linger;
    union {
        void *destination;
        const void *source;
    };
    sly_queue *queue; /* that it went to */
} request;

/* Host memory may be wrapped by the very array, as in downloading a reversed view onto itself. */
static bool lies_in_home(const sly_buffer *buffer, const void *host, sley_index bytes)
{
    const sley_index home = (sley_index)buffer->home.memory, start = (sley_index)host;
    return buffer->home.device->backend->is_host &&
           sly_ranges_meet((sly_range){home, home + buffer->bytes}, (sly_range){start, start + bytes});
}

/* Any range of elements is a few boxes. */
static sley_status move_box(const request *wanted, const sly_use *whole, sly_end *host, sley_index *first)
{
    const sley_array box = sly_next_box(whole->view, *first, wanted->elements.end - *first);
    const sly_end home = {wanted->queue, .memory = whole->buffer->home.memory, box};
    sly_use part = {&box, wanted->call, .mode = whole->mode, .buffer = whole->buffer};
    (void)sly_find_footprint(&box, &part.footprint);
    host->view = sly_row_major(host->view.type, &box.extent);
    host->view.offset = *first - wanted->elements.begin;
    *first += sly_element_count(&box.extent);

    sley_status status = sly_place(&part, 1, wanted->queue);
    if (status == SLEY_OK)
        status = wanted->is_upload ? sly_transfer(&home, host, wanted->may_linger)
                                   : sly_transfer(host, &home, wanted->may_linger);
    return sly_unlock(&part, 1, status); /* it holds no lock: this records the use */
}

static sley_status move_locked(const request *wanted, const sly_use *use, sly_device *cpu)
{
    const sly_device *const device = wanted->queue->device;
    const sley_index bytes = (wanted->elements.end - wanted->elements.begin) * use->view->type.size;
    if (lies_in_home(use->buffer, wanted->source, bytes))
        return sly_fail(SLEY_ERROR_OVERLAP, "the host memory lies inside %s: use sley_update_host or sley_host_changed",
                        sly_describe_array(use->view, NULL).text);
    sly_end host = {cpu->queue, .readable = wanted->source, .view.type = use->view->type};
    host.view.type.record = 0;
    sley_status status = wanted->is_upload ? sly_admit_transfer(sly_reason_for(use), device, cpu, bytes)
                                           : sly_admit_transfer(sly_reason_for(use), cpu, device, bytes);
    if (status == SLEY_OK && wanted->is_upload && device->backend->checks_program &&
        sly_is_wrapped(wanted->source, bytes))
        status = sly_check_not_stale(wanted->source, bytes);
    for (sley_index first = wanted->elements.begin; status == SLEY_OK && first < wanted->elements.end;)
        status = move_box(wanted, use, &host, &first);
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

static sley_status move_elements(request *wanted)
{
    sly_device *cpu;
    sly_use use = {wanted->view, wanted->call, .mode = wanted->is_upload ? SLY_REPLACES : SLY_READS};
    sley_status status = sly_refuse_while_recording();
    if (status == SLEY_OK)
        status = sly_host_device(&cpu);
    if (status == SLEY_OK)
        status = sly_lock(&use, 1);
    if (status != SLEY_OK)
        return status;
    wanted->queue = sly_queue_on(use.buffer->home.device);
    if (wanted->elements.begin < wanted->elements.end) {
        status = move_locked(wanted, &use, cpu);
        if (status == SLEY_OK && !wanted->is_upload && !wanted->may_linger)
            status = check_has_values(&use);
    }
    return sly_unlock(&use, 1, status);
}

sley_status sly_upload(const char *call, const sley_array *view, sly_range elements, const void *host)
{
    return move_elements(&(request){call, view, elements, true, .source = host});
}

sley_status sly_download(const char *call, const sley_array *view, sly_range elements, void *host)
{
    return move_elements(&(request){call, view, elements, false, .destination = host});
}

static sley_status upload(request *wanted, sley_type type, sley_index count)
{
    const sley_array *const array = wanted->view;
    const sley_status status = sly_check_host_pointer(array, wanted->source, type, count > 0);
    if (status != SLEY_OK)
        return status;
    if (count < 0)
        return sly_fail(SLEY_ERROR_SIZE, "count %jd is negative", count);
    if (count > sley_count(*array))
        return sly_fail(SLEY_ERROR_SIZE, "%jd elements don't fit in %s, which has %jd", count,
                        sly_describe_array(array, NULL).text, sley_count(*array));
    wanted->is_upload = true;
    wanted->elements.end = count;
    return move_elements(wanted);
}

static sley_status download(request *wanted, sley_type type, sley_index capacity)
{
    const sley_index count = sley_count(*wanted->view);
    const sley_status status = sly_check_host_pointer(wanted->view, wanted->destination, type, count > 0);
    if (status != SLEY_OK)
        return status;
    if (capacity < count)
        return sly_fail(SLEY_ERROR_SIZE, "%s has %jd elements, but the host has room for %jd",
                        sly_describe_array(wanted->view, NULL).text, count, capacity);
    wanted->elements.end = count;
    return move_elements(wanted);
}

sley_status sley_upload_(sley_array array, const void *host, sley_type type, sley_index count)
{
    request wanted = {"sley_upload", &array, .source = host};
    return sly_report(wanted.call, upload(&wanted, type, count));
}

sley_status sley_download_(void *host, sley_type type, sley_index capacity, sley_array array)
{
    request wanted = {"sley_download", &array, .destination = host};
    return sly_report(wanted.call, download(&wanted, type, capacity));
}

sley_event sley_upload_async_(sley_array array, const void *host, sley_type type, sley_index count)
{
    request wanted = {"sley_upload_async", &array, .may_linger = true, .source = host};
    const sley_status status = upload(&wanted, type, count);
    return sly_report_event(wanted.call, status, wanted.queue, SLY_LIBRARYS_MARK);
}

sley_event sley_download_async_(void *host, sley_type type, sley_index capacity, sley_array array)
{
    request wanted = {"sley_download_async", &array, .may_linger = true, .destination = host};
    const sley_status status = download(&wanted, type, capacity);
    return sly_report_event(wanted.call, status, wanted.queue, SLY_LIBRARYS_MARK);
}

sley_status sley_get_(void *element, sley_type type, sley_array array, sley_extent index)
{
    sley_status status = sly_check_host_pointer(&array, element, type, true);
    if (status == SLEY_OK)
        status = sly_element_view(&array, &index);
    return sly_report("sley_get",
                      status == SLEY_OK ? sly_download("sley_get", &array, (sly_range){0, 1}, element) : status);
}

sley_status sley_set_(sley_array array, const void *element, sley_type type, sley_extent index)
{
    sley_status status = sly_check_host_pointer(&array, element, type, true);
    if (status == SLEY_OK)
        status = sly_element_view(&array, &index);
    return sly_report("sley_set",
                      status == SLEY_OK ? sly_upload("sley_set", &array, (sly_range){0, 1}, element) : status);
}
