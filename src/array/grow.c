/* Changing an array's length. The work is done at the buffer's home, and the new length is recorded last. */
#include "array/capacity.h"
#include "base/util.h"

#include <sley/grow.h>

static sley_status check_owner(const sly_use *use)
{
    const sley_array *const array = use->view;
    if (!(array->flags & SLEY_ARRAY_OWNER))
        return sly_fail(SLEY_ERROR_NOT_OWNER, "this is a view of %s: pass the owner",
                        sly_describe_array(array, NULL).text);
    if (array->extent.rank == 0)
        return sly_fail(SLEY_ERROR_RANK, "%s has rank 0, so no axis to grow along",
                        sly_describe_array(array, NULL).text);
    if (use->buffer->wrap)
        return sly_fail(SLEY_ERROR_NOT_OWNER, "%s wraps %s memory, which Sley can't resize",
                        sly_describe_array(array, NULL).text, use->buffer->pinned ? "pinned" : "the program's");
    if (array->extent.size[0] != use->buffer->length)
        return sly_fail(SLEY_ERROR_NOT_OWNER,
                        "this is an outdated copy of %s: its length is %jd, and the array's is now %jd",
                        sly_describe_array(array, NULL).text, array->extent.size[0], use->buffer->length);
    return SLEY_OK;
}

/* The array as it would be at another length. */
static sley_status at_length(const sly_vector *v, sley_index length, sley_array *array, sley_index *bytes)
{
    *array = *v->array;
    array->extent.size[0] = length;
    return sly_storage_bytes(array->type, &array->extent, bytes);
}

static sley_array rows_from(sley_array array, sley_index first)
{
    array.offset = first * array.stride[0];
    array.extent.size[0] -= first;
    return array;
}

static void commit(const sly_vector *v, const sley_array *array, sley_index bytes)
{
    sly_buffer_set_size(v->buffer, &array->extent, bytes);
    *v->array = *array;
}

/* New blocks are zeroed whole, so that their padding is zero too. */
static sley_status zero_from(const sly_vector *v, const sley_array *array, sley_index first, sley_index bytes)
{
    void *const memory = v->buffer->home.memory;
    const sley_status status = sly_zero_bytes(v, memory, (sly_range){first > 0 ? v->buffer->bytes : 0, bytes});
    if (status != SLEY_OK || !sly_is_blocked(array))
        return status;

    /* The last old block may hold records that a shrink left behind. */
    const sley_index start = first > 0 ? v->buffer->count : 0;
    sley_array rest = sly_row_major(array->type, &(sley_extent){1, {sly_round_up(start, array->block_width) - start}});
    rest.offset = start;
    return rest.extent.size[0] > 0 ? sly_queue_fill(v->queue, memory, &rest, sly_zero_pattern) : SLEY_OK;
}

static sley_status resize(const sly_vector *v, sley_index length, bool keeps_values)
{
    sley_array array;
    sley_index bytes;
    const sly_allocation *const old = v->buffer->home.allocation;
    sley_status status = at_length(v, length, &array, &bytes);
    if (status == SLEY_OK)
        status = sly_make_room(v, bytes, keeps_values, keeps_values);
    if (status == SLEY_OK && (keeps_values ? length > v->buffer->length : v->buffer->home.allocation == old))
        status = zero_from(v, &array, keeps_values ? v->buffer->length : 0, bytes);
    if (status == SLEY_OK)
        commit(v, &array, bytes);
    return status;
}

static sley_status resize_keeping(const sly_vector *v, sley_index length)
{
    return resize(v, length, true);
}

static sley_status resize_zeroing(const sly_vector *v, sley_index length)
{
    return resize(v, length, false);
}

static sley_status reserve(const sly_vector *v, sley_index capacity)
{
    sley_array array;
    sley_index bytes;
    const sley_status status = at_length(v, capacity, &array, &bytes);
    return status == SLEY_OK ? sly_make_room(v, bytes, false, true) : status;
}

static sley_status shrink_to_fit(const sly_vector *v, sley_index unused)
{
    (void)unused;
    return sly_trim_capacity(v);
}

/* Gives a source that is one row a first axis of size 1. */
static sley_status as_rows(sley_array *source, const sley_array *array)
{
    const sley_extent given = source->extent;
    sley_extent wanted = array->extent;
    const bool is_one_row = given.rank == wanted.rank - 1;
    if (is_one_row)
        sly_add_first_axis(source, 1, 0);
    wanted.size[0] = source->extent.size[0];
    if (sly_same_extent(&source->extent, &wanted))
        return SLEY_OK;
    return sly_fail(source->extent.rank == wanted.rank ? SLEY_ERROR_SIZE : SLEY_ERROR_RANK,
                    "extent %s can't be appended to %s, of extent %s", sly_describe_extent(&given).text,
                    sly_describe_array(array, NULL).text, sly_describe_extent(&array->extent).text);
}

static sley_status append(const sly_vector *v, sly_use *source)
{
    sley_array array, rows = *source->view;
    sley_index bytes;
    sley_status status = sly_check_element_type(source, v->array->type, "the array holds");
    if (status == SLEY_OK)
        status = as_rows(&rows, v->array);
    if (status == SLEY_OK)
        status = at_length(v, v->buffer->length + rows.extent.size[0], &array, &bytes);
    if (status == SLEY_OK)
        status = sly_make_room(v, bytes, true, true);
    if (status == SLEY_OK)
        status = sly_place(source, 1, v->queue);
    if (status == SLEY_OK && sly_is_blocked(&array))
        status = zero_from(v, &array, v->buffer->length, bytes);
    if (status == SLEY_OK && source->replica) {
        const sley_array tail = rows_from(array, v->buffer->length);
        status = sly_queue_copy(v->queue, v->buffer->home.memory, &tail, source->replica->memory, &rows);
    }
    if (status == SLEY_OK)
        commit(v, &array, bytes);
    return status;
}

/* Fills in the first use, which is the owner's. */
static sley_status lock_owner(sly_vector *v, const char *call, sley_array *array, sly_use *uses, int count)
{
    if (!array)
        return sly_fail(SLEY_ERROR_ARGUMENT, "the pointer is NULL");
    uses[0] = (sly_use){array, call, .mode = SLY_OWNS};
    sley_status status = sly_lock(uses, count);
    if (status != SLEY_OK)
        return status;
    status = check_owner(&uses[0]);
    if (status == SLEY_OK)
        status = sly_check_alive(uses[0].buffer->home.device);
    *v = (sly_vector){array, uses, uses[0].buffer, sly_queue_on(uses[0].buffer->home.device)};
    return status == SLEY_OK ? status : sly_unlock(uses, count, status);
}

static sley_status unlock_owner(const sly_vector *v, sly_use *uses, int count, sley_status status)
{
    sly_note_use(v->buffer->home.allocation, v->queue, sly_all_of(v->buffer->home.allocation), true);
    return sly_unlock(uses, count, status);
}

static sley_status change(const char *call, sley_array *array, sley_status (*action)(const sly_vector *, sley_index),
                          sley_index number)
{
    sly_vector v;
    sly_use use;
    sley_status status = sly_refuse_while_recording();
    if (status == SLEY_OK)
        status = lock_owner(&v, call, array, &use, 1);
    return sly_report(call, status == SLEY_OK ? unlock_owner(&v, &use, 1, action(&v, number)) : status);
}

sley_status sley_resize(sley_array *array, sley_index length)
{
    return change(__func__, array, resize_keeping, length);
}

sley_status sley_reset(sley_array *array, sley_index length)
{
    return change(__func__, array, resize_zeroing, length);
}

sley_status sley_clear(sley_array *array)
{
    return change(__func__, array, resize_zeroing, 0);
}

sley_status sley_reserve(sley_array *array, sley_index capacity)
{
    return change(__func__, array, reserve, capacity);
}

sley_status sley_shrink_to_fit(sley_array *array)
{
    return change(__func__, array, shrink_to_fit, 0);
}

sley_status sley_append(sley_array *array, sley_array source)
{
    sly_vector v;
    sly_use uses[2] = {[1] = {&source, __func__, "source", .mode = SLY_READS}};
    sley_status status = sly_refuse_while_recording();
    if (status == SLEY_OK)
        status = lock_owner(&v, __func__, array, uses, 2);
    return sly_report(__func__, status == SLEY_OK ? unlock_owner(&v, uses, 2, append(&v, &uses[1])) : status);
}

sley_index sley_capacity(sley_array array)
{
    sly_vector v;
    sly_use use;
    if (sly_report(__func__, lock_owner(&v, __func__, &array, &use, 1)) != SLEY_OK)
        return -1;
    const sly_blocking blocking = sly_blocking_of(&array);
    const sley_index elements = sly_capacity_in_bytes(v.buffer) / blocking.stride << blocking.width_log;
    (void)sly_unlock(&use, 1, SLEY_OK);
    array.extent.size[0] = 1;
    return sley_count(array) > 0 ? elements / sley_count(array) : INT64_MAX;
}
