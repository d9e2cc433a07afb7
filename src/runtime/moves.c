#include "runtime/moves.h"

#include "base/counter.h"

sley_status sly_device_write(sly_device *device, void *memory, sley_index offset, const void *host, sley_index bytes)
{
    const sley_status status = device->backend->write(device->facts.state, memory, offset, host, bytes);
    if (status == SLEY_OK && !device->backend->is_host)
        sly_count(SLEY_BYTES_TO_DEVICE, (uint64_t)bytes);
    return status;
}

sley_status sly_device_read(sly_device *device, void *host, const void *memory, sley_index offset, sley_index bytes)
{
    const sley_status status = device->backend->read(device->facts.state, host, memory, offset, bytes);
    if (status == SLEY_OK && !device->backend->is_host)
        sly_count(SLEY_BYTES_TO_HOST, (uint64_t)bytes);
    return status;
}

sley_status sly_device_copy(sly_device *device, void *to, const sley_array *to_view, const void *from,
                            const sley_array *from_view)
{
    if (sly_is_blocked(to_view) || sly_is_blocked(from_view)) {
        const sly_block_move move = sly_plan_block_move(to_view, from_view);
        return device->backend->move_blocks(device->facts.state, to, from, &move);
    }
    const sly_move move = sly_plan_move(to_view, from_view);
    return device->backend->copy(device->facts.state, to, from, &move);
}

static void repeat(void *bytes, sley_index size, sly_pattern pattern)
{
    for (sley_index byte = 0; byte < size; byte++)
        ((unsigned char *)bytes)[byte] = pattern.bytes[byte % pattern.size];
}

/* The record goes to the device once, by a fill, and is then the source of every element. */
static sley_status fill_with_record(sly_device *device, void *to, const sley_array *view, sly_pattern pattern)
{
    const sley_array everywhere = {.extent = view->extent, .type = sly_find_record(view->type)->fields->plain};
    sly_block *one = NULL;
    sley_status status = sly_pool_take(&device->pool, view->type.size, &one);
    if (status == SLEY_OK)
        status = device->backend->fill(device->facts.state, one->memory, &(sly_move){.run = view->type.size}, pattern);
    if (status == SLEY_OK)
        status = sly_device_copy(device, to, view, one->memory, &everywhere);
    sly_pool_give(&device->pool, one);
    return status;
}

sley_status sly_device_fill(sly_device *device, void *to, const sley_array *view, sly_pattern pattern)
{
    if (!sly_is_blocked(view)) {
        const sly_move move = sly_plan_move(view, view);
        return device->backend->fill(device->facts.state, to, &move, pattern);
    }
    if (view->type.record && pattern.size > 1)
        return fill_with_record(device, to, view, pattern);
    sly_block_move move = sly_plan_block_move(view, view);
    repeat(&move.constant, sizeof move.constant, pattern);
    return device->backend->move_blocks(device->facts.state, to, NULL, &move);
}
