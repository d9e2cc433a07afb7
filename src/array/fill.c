/* Filling a view. */
#include "array/array.h"
#include "array/host_pointer.h"
#include "layout/number.h"
#include "runtime/memory/coherence.h"

#include <sley/data.h>

#include <string.h>

/* Back ends have their fastest paths for short patterns, and many an element is one of those repeated. */
static sly_pattern shortest(sly_pattern pattern)
{
    for (sley_index size = 1; size < pattern.size && pattern.size % size == 0; size *= 2)
        if (memcmp(pattern.bytes, pattern.bytes + size, (size_t)(pattern.size - size)) == 0)
            return (sly_pattern){pattern.bytes, size};
    return pattern;
}

static sley_status fill_from(sly_queue *queue, const char *call, const sley_array *view, sly_pattern pattern)
{
    sly_use use = {view, call, .mode = SLY_REPLACES};
    sley_status status = sly_lock(&use, 1);
    if (status != SLEY_OK)
        return status;

    const bool is_at_home = use.buffer->is_plain_wrap || (use.buffer->pinned && !sly_is_newer_on(&use, queue->device));
    if (is_at_home && !queue->recording)
        queue = sly_queue_on(use.buffer->home.device);
    status = sly_place(&use, 1, queue);
    if (status == SLEY_OK && use.replica)
        status = sly_queue_fill(queue, use.replica->memory, view, shortest(pattern));
    return sly_unlock(&use, 1, status);
}

sley_status sly_fill(const char *call, const sley_array *view, sly_pattern pattern)
{
    sly_queue *queue;
    const sley_status status = sly_current_queue(&queue);
    return status == SLEY_OK ? fill_from(queue, call, view, pattern) : status;
}

sley_status sly_zero_new_array(const char *call, const sley_array *view)
{
    static const unsigned char zero = 0;
    const sly_pattern pattern = {&zero, 1};
    const sly_queue *const recorder = sly_recording_queue();
    const sley_status status = recorder ? fill_from(sly_queue_on(recorder->device), call, view, pattern) : SLEY_OK;
    return status == SLEY_OK ? sly_fill(call, view, pattern) : status;
}

static sley_status fill_with_number(const sley_array *view, sly_number number)
{
    unsigned char lane[SLY_NUMBER_SIZE];
    size_t size;
    sley_status status = sly_check_array(view);
    if (status == SLEY_OK)
        status = sly_check_type(view->type);
    if (status == SLEY_OK)
        status = sly_encode_number(lane, &size, view->type, number);
    if (status == SLEY_OK)
        status = sly_fill("sley_fill", view, (sly_pattern){lane, (sley_index)size});
    return sly_report("sley_fill", status);
}

sley_status sley_fill_real_(sley_array array, double number)
{
    return fill_with_number(&array, sly_real_number(number));
}

sley_status sley_fill_signed_(sley_array array, int64_t number)
{
    return fill_with_number(&array,
                            sly_integer_number(number < 0, number < 0 ? 0 - (uint64_t)number : (uint64_t)number));
}

sley_status sley_fill_unsigned_(sley_array array, uint64_t number)
{
    return fill_with_number(&array, sly_integer_number(false, number));
}

sley_status sley_fill_with_(sley_array array, const void *element, sley_type type)
{
    sley_status status = sly_check_host_pointer(&array, element, type, true);
    if (status == SLEY_OK)
        status = sly_fill("sley_fill_with", &array, (sly_pattern){element, array.type.size});
    return sly_report("sley_fill_with", status);
}
