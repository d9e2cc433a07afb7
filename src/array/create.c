/* Owning arrays. */
#include "array/array.h"

#include "runtime/diagnostics/failed.h"
#include "runtime/sequence/temporaries.h"

#include <sley/record.h>

sley_status sly_create(sley_array *array, sley_type type, const sley_extent *extent)
{
    sly_device *device = NULL;
    sly_allocation *allocation = NULL;
    sly_buffer *buffer;
    sley_index bytes = 0;
    *array = (sley_array){0};

    sley_status status = sly_storage_bytes(type, extent, &bytes);
    if (status == SLEY_OK)
        status = sly_working_device(&device);
    if (status == SLEY_OK && bytes > 0)
        status = sly_pool_take(&device->pool, sly_queue_on(device), bytes, &allocation);
    if (status == SLEY_OK)
        status = sly_buffer_create(device, allocation ? allocation->memory : NULL, allocation, &buffer);

    if (status == SLEY_OK) {
        *array = sly_row_major(type, extent);
        sly_buffer_set_size(buffer, &array->extent, bytes);
        array->flags = SLEY_ARRAY_OWNER;
        array->id = atomic_load(&buffer->id);
        if (sly_recording_queue())
            sly_note_new_array(sly_recording_queue()->recording, array->id);
    } else if (allocation) {
        sly_pool_give(&device->pool, allocation);
    }
    return status;
}

sley_status sly_destroy(sley_array *array)
{
    if (array->id == 0 || array->status != SLEY_OK)
        return SLEY_OK;

    sly_use use = {array, "sley_destroy", .mode = SLY_OWNS};
    sley_status status = sly_lock(&use, 1);
    if (status != SLEY_OK)
        return status;
    if (!(array->flags & SLEY_ARRAY_OWNER))
        return sly_unlock(&use, 1,
                          sly_fail(SLEY_ERROR_NOT_OWNER, "this is a view of %s: destroy the owner instead",
                                   sly_describe_array(array, NULL).text));
    if (use.buffer->wrap && !sly_unwrap(&use, &status))
        return sly_unlock(&use, 1, status);
    if (sly_recording_queue())
        sly_keep_if_temporary(sly_recording_queue()->recording, use.buffer);
    sly_buffer_destroy(use.buffer);
    *array = (sley_array){0};
    return status;
}

sley_array sley_create_as(sley_type type, sley_extent extent)
{
    sley_array array;
    return sly_report_array("sley_create", sly_create(&array, type, &extent), &array);
}

sley_array sley_zeros_as(sley_type type, sley_extent extent)
{
    sley_array array;
    sley_status status = sly_create(&array, type, &extent);
    if (status == SLEY_OK) {
        const sley_array all = type.record ? sley_raw_blocks(array) : array; /* padding too */
        status = sly_zero_new_array("sley_zeros", &all);
    }
    if (status != SLEY_OK)
        (void)sly_destroy(&array);
    return sly_report_array("sley_zeros", status, &array);
}

sley_status sley_destroy(sley_array *array)
{
    return sly_report(__func__, array ? sly_destroy(array) : sly_fail(SLEY_ERROR_ARGUMENT, "the pointer is NULL"));
}
