#include "array/foreign.h"

#include "array/wrap_registry.h"
#include "base/util.h"
#include "runtime/diagnostics/failed.h"

enum { HANDLE_ALIGNMENT = 256 }; /* as backend/backend.h promises */

/* A span's elements as a buffer's. */
typedef struct foreign_memory {
    sley_array view;
    char *memory;
    sly_range bytes; /* from the lowest element to the end of the highest */
} foreign_memory;

/* Elements are surely apart if each stride passes all that the smaller ones reach. */
static bool may_coincide(const sley_array *view)
{
    const sley_index *const size = view->extent.size;
    for (int axis = 0; axis < view->extent.rank; axis++) {
        sley_index reach = 0;
        for (int other = 0; other < view->extent.rank; other++)
            if (other != axis && llabs(view->stride[other]) <= llabs(view->stride[axis]))
                reach += (size[other] - 1) * llabs(view->stride[other]);
        if (size[axis] > 1 && llabs(view->stride[axis]) <= reach)
            return true;
    }
    return false;
}

/* Takes the strides, and finds the bytes, counted from element (0, 0, ...). Producers put anything in the stride of an
 * axis of size 1. */
static sley_status find_reach(foreign_memory *found, const sley_span *span)
{
    const sley_index limit = (sley_index)1 << 58, unit = found->view.type.size;
    found->bytes.end = unit;
    for (int axis = 0; axis < span->extent.rank; axis++) {
        sley_index reach;
        if (span->extent.size[axis] == 1)
            continue;
        if (__builtin_mul_overflow((span->extent.size[axis] - 1) * unit, span->stride[axis], &reach) ||
            reach <= -limit || reach >= limit)
            return sly_fail(SLEY_ERROR_SIZE, "stride %jd of axis %d overflows: it reaches 2^58 bytes or more",
                            span->stride[axis], axis);
        found->view.stride[axis] = span->stride[axis];
        if (reach < 0)
            found->bytes.begin += reach;
        else
            found->bytes.end += reach;
    }
    if (span->offset < 0 || span->offset >= limit)
        return sly_fail(SLEY_ERROR_RANGE, "byte offset %ju is 2^58 or more", (uint64_t)span->offset);
    return SLEY_OK;
}

/* A GPU's kernels take the start of a buffer to be aligned, so it may lie a little before the elements. */
static sley_status find_start(foreign_memory *found, const sly_device *device, const sley_span *span)
{
    const sly_backend *const backend = device->backend;
    const sley_type type = found->view.type;
    const uintptr_t address = (backend->has_buffers ? 0 : (uintptr_t)span->data) + (uintptr_t)span->offset;
    if (!span->data)
        return sly_fail(SLEY_ERROR_ARGUMENT, "the pointer is NULL");
    if (address % type.alignment != 0)
        return sly_fail(SLEY_ERROR_ARGUMENT, "%s %#jx is not a multiple of %d, as %s needs",
                        backend->has_buffers ? "offset" : "address", address, type.alignment, sley_type_name(type));
    sley_index first = backend->has_buffers ? span->offset : -found->bytes.begin;
    if (!backend->has_buffers && !backend->is_host)
        first += (sley_index)((address - (uintptr_t)first) % HANDLE_ALIGNMENT);
    found->memory = backend->has_buffers ? span->data : (char *)span->data + (span->offset - first);
    found->bytes = (sly_range){found->bytes.begin + first, found->bytes.end + first};
    found->view.offset = first / type.size;
    found->view.block_offset = first % type.size;
    return backend->sharing ? backend->sharing->check_memory(device->facts.state, found->memory, found->bytes)
                            : SLEY_OK;
}

static sley_status find_memory(foreign_memory *found, const sly_device *device, sley_type type, const sley_span *span)
{
    sley_index bytes;
    sley_status status = sly_storage_bytes(type, &span->extent, &bytes);
    if (status != SLEY_OK)
        return status;
    if (type.record)
        return sly_fail(SLEY_ERROR_TYPE, "%s lies in blocks, which strides can't describe: use its plain struct",
                        sly_describe_type(type).text);
    if (!device->backend->is_host && !device->backend->sharing)
        return sly_fail(SLEY_ERROR_UNSUPPORTED, "no other library has memory on %s: use sley_wrap", device->name);
    *found = (foreign_memory){.view = sly_row_major(type, &span->extent)};
    if (bytes > 0 && (status = find_reach(found, span)) == SLEY_OK)
        status = find_start(found, device, span);
    if (bytes > 0 && status == SLEY_OK && may_coincide(&found->view))
        found->view.flags = SLEY_ARRAY_READ_ONLY | SLEY_ARRAY_BROADCAST;
    return status;
}

/* Every use is noted, so that the array's end can wait for just those. */
static sley_status make_allocation(sly_allocation **allocation, const foreign_memory *found)
{
    if (!(*allocation = malloc(sizeof **allocation)))
        return sly_out_of_memory();
    **allocation = (sly_allocation){found->memory, .bytes = found->bytes.end};
    return sly_start_history(*allocation);
}

sley_status sly_wrap_span(sley_array *array, sly_device *device, sley_type type, const sley_span *span, int use,
                          sly_lender lender)
{
    foreign_memory found = {0};
    sly_allocation *allocation = NULL;
    sly_wrap *registered = NULL;
    sly_buffer *buffer;
    *array = (sley_array){0};
    sley_status status = sly_check_wrap_use(use);
    if (status == SLEY_OK)
        status = find_memory(&found, device, type, span);
    found.view.flags |= SLEY_ARRAY_OWNER | (use & SLEY_WRITE ? 0 : SLEY_ARRAY_READ_ONLY);
    const bool has_addresses = found.memory && !device->backend->has_buffers;
    if (status == SLEY_OK) /* CUDA's addresses are never the host's too */
        status = sly_register_wrap(has_addresses ? found.memory + found.bytes.begin : NULL,
                                   has_addresses ? found.bytes.end - found.bytes.begin : 0,
                                   !(found.view.flags & SLEY_ARRAY_READ_ONLY), &registered);
    if (status == SLEY_OK && !device->backend->is_host)
        status = make_allocation(&allocation, &found);
    if (status == SLEY_OK)
        status = sly_buffer_create(device, found.memory, allocation, &buffer);
    if (status != SLEY_OK) {
        if (registered)
            sly_unregister_wrap(registered);
        sly_free_allocation(allocation);
        return status;
    }
    buffer->wrap = registered;
    buffer->is_plain_wrap = device->backend->is_host;
    buffer->lender = lender;
    sly_buffer_set_size(buffer, &found.view.extent, found.bytes.end);
    sly_note_use(allocation, sly_queue_on(device), sly_all_of(allocation), true); /* stands for the producer's work */
    *array = found.view;
    array->id = atomic_load(&buffer->id);
    return SLEY_OK;
}

static sley_array wrap_here(const char *call, sley_type type, const sley_span *span, int use, sly_lender lender)
{
    sley_array array;
    sly_device *device;
    sley_status status = span ? sly_working_device(&device) : sly_fail(SLEY_ERROR_ARGUMENT, "the span is NULL");
    if (status == SLEY_OK)
        status = sly_wrap_span(&array, device, type, span, use, lender);
    return sly_report_array(call, status, &array);
}

sley_array sley_wrap_span(sley_type type, const sley_span *span, int use, sley_release *release, void *context)
{
    return wrap_here(__func__, type, span, use, (sly_lender){release, context});
}

sley_array sley_wrap_device_(sley_type type, const void *data, sley_extent extent, int use)
{
    sley_span span = {.extent = extent};
    sley_index count;
    memcpy(&span.data, &data, sizeof data); /* the read-only flag stands in for const from here on */
    if (sly_check_extent(&extent, 1, &count) == SLEY_OK)
        memcpy(span.stride, sly_row_major(type, &extent).stride, sizeof span.stride);
    return wrap_here("sley_wrap_device", type, &span, use, (sly_lender){0});
}
