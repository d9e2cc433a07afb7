/* Copying between views, on the current device. */
#include "array/array.h"

#include <sley/data.h>

#include <string.h>

static bool same_elements(const sley_array *a, const sley_array *b)
{
    return a->offset == b->offset && a->block_offset == b->block_offset && a->block_width == b->block_width &&
           memcmp(a->stride, b->stride, (size_t)a->extent.rank * sizeof *a->stride) == 0;
}

static sley_status copy_through_temporary(sly_device *device, const sly_use *to, const sly_use *from)
{
    const sley_array packed = sly_row_major(from->view->type, &from->view->extent);
    sly_block *block = NULL;
    sley_index bytes;
    sley_status status = sly_storage_bytes(packed.type, &packed.extent, &bytes);
    if (status == SLEY_OK)
        status = sly_pool_take(&device->pool, bytes, &block);
    if (status == SLEY_OK)
        status = sly_device_copy(device, block->memory, &packed, from->replica->memory, from->view);
    if (status == SLEY_OK)
        status = sly_device_copy(device, to->replica->memory, to->view, block->memory, &packed);
    sly_pool_give(&device->pool, block);
    return status;
}

static sley_status copy_locked(sly_device *device, sly_use uses[2])
{
    const sly_use *const to = &uses[0], *const from = &uses[1];
    sley_status status = sly_check_element_type(from, to->view->type, "the destination holds");
    if (status != SLEY_OK)
        return status;
    if (!sly_same_extent(&to->view->extent, &from->view->extent))
        return sly_fail(to->view->extent.rank == from->view->extent.rank ? SLEY_ERROR_SIZE : SLEY_ERROR_RANK,
                        "%s has extent %s, but %s has extent %s", sly_describe_array(to->view, to->role).text,
                        sly_describe_extent(&to->view->extent).text, sly_describe_array(from->view, from->role).text,
                        sly_describe_extent(&from->view->extent).text);
    if (sly_is_empty(to) || (to->buffer == from->buffer && same_elements(to->view, from->view)))
        return SLEY_OK;

    status = sly_place(uses, 2, device);
    if (status != SLEY_OK)
        return status;
    if (sly_may_overlap(to, from))
        return copy_through_temporary(device, to, from);
    return sly_device_copy(device, to->replica->memory, to->view, from->replica->memory, from->view);
}

sley_status sley_copy(sley_array destination, sley_array source)
{
    sly_device *device;
    sly_use uses[2] = {{.view = &destination, .role = "destination", .mode = SLY_REPLACES},
                       {.view = &source, .role = "source", .mode = SLY_READS}};
    sley_status status = sly_current_device(&device);
    if (status == SLEY_OK)
        status = sly_lock(uses, 2);
    if (status == SLEY_OK)
        status = sly_unlock(uses, 2, copy_locked(device, uses));
    return sly_report(__func__, status);
}
