/* Asking about an array. */
#include "array/array.h"
#include "runtime/memory/lent_wraps.h"

sley_index sley_count(sley_array array)
{
    const bool has_extent = array.id != 0 && array.status == SLEY_OK && array.extent.rank <= SLEY_MAX_RANK;
    return has_extent ? sly_element_count(&array.extent) : 0;
}

static sley_status status_of(const sley_array *array)
{
    sly_use use = {.view = array, .mode = SLY_READS};
    const sley_status status = sly_lock(&use, 1);
    return status == SLEY_OK ? sly_unlock(&use, 1, status) : status;
}

bool sley_valid(sley_array array)
{
    return status_of(&array) == SLEY_OK;
}

sley_status sley_status_of(sley_array array)
{
    return sly_report(__func__, status_of(&array));
}

sley_status sly_refuse_blocks(const sley_array *view)
{
    if (!sly_is_blocked(view))
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_LAYOUT, "%s lies in blocks, which strides can't describe: use sley_raw_blocks or a copy",
                    sly_describe_array(view, NULL).text);
}

static void point_at(sley_span *span, const sly_use *use)
{
    const sly_device *const device = use->replica->device;
    const sley_index first = sly_first_byte(use->view);
    span->data = device->backend->has_buffers ? use->replica->memory : (char *)use->replica->memory + first;
    span->offset = device->backend->has_buffers ? first : 0;
    sly_range footprint = use->footprint.bytes;
    const sly_range_set bytes = sly_set_of(&footprint);
    if (sly_writes(use) && device->backend->declare)
        device->backend->declare(device->facts.state, use->replica->memory, &bytes, true);
}

sley_status sly_find_span(sley_span *span, sly_use *use, sly_queue *queue)
{
    const sley_array *const view = use->view;
    sley_status status = sly_refuse_blocks(view);
    use->is_lent = use->buffer->is_plain_wrap && !queue->device->backend->is_host;
    if (use->is_lent && use->mode == SLY_REPLACES) /* what the library writes is found by comparing */
        use->mode = SLY_UPDATES;
    if (status == SLEY_OK)
        status = sly_place(use, 1, queue);
    if (status == SLEY_OK && use->is_lent && use->replica)
        status = sly_lend_wrap(use);
    if (status != SLEY_OK)
        return status;
    *span = (sley_span){.extent = view->extent, .stream = queue->stream};
    if (use->replica)
        point_at(span, use);
    for (int axis = 0; axis < view->extent.rank; axis++)
        span->stride[axis] = view->stride[axis];
    return SLEY_OK;
}

static sley_status give_access(sley_span *span, const sley_array *view, sly_mode mode)
{
    sly_queue *queue;
    sly_use use = {view, "sley_access", .mode = mode};
    sley_status status = sly_running_queue(&queue);
    if (status == SLEY_OK)
        status = sly_lock(&use, 1);
    return status == SLEY_OK ? sly_unlock(&use, 1, sly_find_span(span, &use, queue)) : status;
}

sley_status sley_access(sley_span *span, sley_array array, int use)
{
    static const sly_mode modes[] = {
        [SLEY_READ] = SLY_READS, [SLEY_WRITE] = SLY_REPLACES, [SLEY_READ | SLEY_WRITE] = SLY_UPDATES};
    sley_status status;
    if (!span)
        status = sly_fail(SLEY_ERROR_ARGUMENT, "the span is NULL");
    else if (use < SLEY_READ || use > (SLEY_READ | SLEY_WRITE))
        status = sly_fail(SLEY_ERROR_ARGUMENT, "use %d is not SLEY_READ, SLEY_WRITE or both", use);
    else
        status = give_access(span, &array, modes[use]);
    return sly_report(__func__, status);
}
