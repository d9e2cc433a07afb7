#include "runtime/transfer/moves.h"

#include "runtime/sequence/recording.h"

sley_status sly_take_scratch(sly_queue *queue, sley_index bytes, sly_allocation **allocation)
{
    *allocation = queue->recording ? sly_reuse_scratch(queue->recording, bytes) : NULL;
    return *allocation ? SLEY_OK : sly_pool_take(&queue->device->pool, queue, bytes, allocation);
}

void sly_give_scratch(sly_queue *queue, sly_allocation *allocation)
{
    if (allocation && queue->recording) {
        sly_keep_scratch(queue->recording, allocation);
    } else if (allocation) {
        sly_note_use(allocation, queue, sly_all_of(allocation), true);
        sly_pool_give(&queue->device->pool, allocation);
    }
}

sley_status sly_queue_copy(sly_queue *queue, void *to, const sley_array *to_view, const void *from,
                           const sley_array *from_view)
{
    const bool converts = to_view->type.scalar != from_view->type.scalar;
    if (converts && queue->device->facts.lacks_doubles &&
        (sly_has_doubles(to_view->type.scalar) || sly_has_doubles(from_view->type.scalar)))
        return sly_fail(SLEY_ERROR_UNSUPPORTED, "%s has no doubles, so it can't convert %s to %s",
                        queue->device->facts.description, sley_type_name(from_view->type),
                        sley_type_name(to_view->type));
    if (!sly_is_blocked(to_view) && !sly_is_blocked(from_view)) {
        const sly_move move = sly_plan_move(to_view, from_view);
        return queue->commands->copy(queue->target, to, from, &move);
    }
    if (converts) /* a field's lanes are only ever moved as they are */
        return sly_queue_copy_through(queue, to, to_view, from, from_view,
                                      sly_is_blocked(from_view) ? from_view->type : to_view->type);
    const sly_block_move move = sly_plan_block_move(to_view, from_view);
    return queue->commands->move_blocks(queue->target, to, from, &move);
}

sley_status sly_precompile_copy(sly_device *device, void *to, const sley_array *to_view, const void *from,
                                const sley_array *from_view)
{
    if (!device->backend->precompile.copy)
        return SLEY_OK;
    sly_queue compiling = {&device->backend->precompile, device->facts.state, .device = device};
    return sly_queue_copy(&compiling, to, to_view, from, from_view);
}

sley_status sly_queue_copy_through(sly_queue *queue, void *to, const sley_array *to_view, const void *from,
                                   const sley_array *from_view, sley_type type)
{
    const sley_array packed = sly_row_major(type, &from_view->extent);
    sly_allocation *allocation = NULL;
    sley_index bytes;
    sley_status status = sly_storage_bytes(type, &packed.extent, &bytes);
    if (status == SLEY_OK)
        status = sly_take_scratch(queue, bytes, &allocation);
    if (status == SLEY_OK)
        status = sly_queue_copy(queue, allocation->memory, &packed, from, from_view);
    if (status == SLEY_OK)
        status = sly_queue_copy(queue, to, to_view, allocation->memory, &packed);
    sly_give_scratch(queue, allocation);
    return status;
}

static void repeat(void *bytes, sley_index size, sly_pattern pattern)
{
    for (sley_index byte = 0; byte < size; byte++)
        ((unsigned char *)bytes)[byte] = pattern.bytes[byte % pattern.size];
}

/* The record goes to the device once, by a fill, and is then the source of every element. */
static sley_status fill_with_record(sly_queue *queue, void *to, const sley_array *view, sly_pattern pattern)
{
    const sley_array everywhere = {.extent = view->extent, .type = sly_find_record(view->type)->fields->plain};
    sly_allocation *one = NULL;
    sley_status status = sly_take_scratch(queue, view->type.size, &one);
    if (status == SLEY_OK)
        status = queue->commands->fill(queue->target, one->memory, &(sly_move){.run = view->type.size}, pattern);
    if (status == SLEY_OK)
        status = sly_queue_copy(queue, to, view, one->memory, &everywhere);
    sly_give_scratch(queue, one);
    return status;
}

sley_status sly_queue_fill(sly_queue *queue, void *to, const sley_array *view, sly_pattern pattern)
{
    if (!sly_is_blocked(view)) {
        const sly_move move = sly_plan_move(view, view);
        return queue->commands->fill(queue->target, to, &move, pattern);
    }
    if (view->type.record && pattern.size > 1)
        return fill_with_record(queue, to, view, pattern);
    sly_block_move move = sly_plan_block_move(view, view);
    repeat(&move.constant, sizeof move.constant, pattern);
    return queue->commands->move_blocks(queue->target, to, NULL, &move);
}
