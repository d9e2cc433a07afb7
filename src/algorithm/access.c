#include "algorithm/access.h"

#include "backend/cpu/convert.h"
#include "backend/cpu/cpu.h"
#include "backend/cpu/threads.h"
#include "base/util.h"

sly_access sly_access_of(const sly_operand *operand, int first_axis)
{
    const sley_array *const view = &operand->view;
    sly_access access = {operand->memory, sly_layout_of(view, first_axis), .type = view->type};
    access.fields = view->type.record && sly_is_blocked(view) ? sly_find_record(view->type)->fields : NULL;
    access.is_flat = sly_is_flat(&access.layout, view->type.size);
    return access;
}

sly_access sly_access_moved(const sly_access *access, sley_index positions)
{
    sly_access moved = *access;
    if (moved.layout.blocking.width_log == 0)
        moved.layout.blocking.offset += positions * moved.layout.blocking.stride;
    else
        moved.layout.position += positions;
    return moved;
}

/* How many of the elements, from the first on, are evenly spaced, and by how many bytes. */
static sley_index even_run(const sly_access *access, sly_range numbers, sley_index *stride)
{
    const sly_layout *const layout = &access->layout;
    const sley_index step = layout->map.stride[0], width = INT64_C(1) << layout->blocking.width_log;
    const sley_index in_row =
        sly_min(numbers.end - numbers.begin, layout->map.size[0] - numbers.begin % layout->map.size[0]);
    *stride = step * (width > 1 ? access->type.size : layout->blocking.stride);
    if (width == 1 || step == 0)
        return in_row;
    const sley_index lane = (layout->position + sly_follow_map(&layout->map, numbers.begin)) & (width - 1);
    return sly_min(in_row, (step > 0 ? width - 1 - lane : lane) / llabs(step) + 1);
}

void sly_read_elements(void *buffer, const sly_access *from, sly_range numbers, sley_scalar as)
{
    const sley_scalar own = (sley_scalar)from->type.scalar;
    const sley_index size = as == own ? from->type.size : sly_scalar_type(as).size;
    char *to = buffer;
    for (sley_index count, stride; numbers.begin < numbers.end; numbers.begin += count, to += count * size) {
        const char *const source = sly_address_of(from, numbers.begin);
        count = even_run(from, numbers, &stride);
        if (as != own)
            sly_convert(to, size, as, source, stride, own, count);
        else if (stride == size)
            memcpy(to, source, (size_t)(count * size));
        else
            sly_cpu_copy_strided(to, size, source, stride, count, size);
    }
}

const void *sly_view_elements(void *buffer, const sly_access *from, sly_range numbers, sley_scalar as)
{
    if (from->is_flat && as == from->type.scalar)
        return sly_address_of(from, numbers.begin);
    sly_read_elements(buffer, from, numbers, as);
    return buffer;
}

void sly_write_elements(const sly_access *to, sly_range numbers, const void *values)
{
    const sley_index size = to->type.size;
    const char *from = values;
    for (sley_index count, stride; numbers.begin < numbers.end; numbers.begin += count, from += count * size) {
        count = even_run(to, numbers, &stride);
        if (stride == size)
            memcpy(sly_address_of(to, numbers.begin), from, (size_t)(count * size));
        else
            sly_cpu_copy_strided(sly_address_of(to, numbers.begin), stride, from, size, count, size);
    }
}

void sly_move_element(const sly_access *to, sley_index to_number, const sly_access *from, sley_index from_number)
{
    const sly_fields *const fields = to->fields ? to->fields : from->fields;
    if (!fields) {
        sly_cpu_copy_strided(sly_address_of(to, to_number), 0, sly_address_of(from, from_number), 0, 1, to->type.size);
        return;
    }
    const sly_blocking *const target = &to->layout.blocking, *const source = &from->layout.blocking;
    const sley_index to_position = to->layout.position + sly_follow_map(&to->layout.map, to_number);
    const sley_index from_position = from->layout.position + sly_follow_map(&from->layout.map, from_number);
    for (const sly_leaves *leaves = fields->leaves; leaves < fields->leaves + fields->count; leaves++)
        sly_cpu_copy_strided(to->memory + sly_leaf_byte(target, to_position, leaves->offset, leaves->size),
                             (sley_index)leaves->size << target->width_log,
                             from->memory + sly_leaf_byte(source, from_position, leaves->offset, leaves->size),
                             (sley_index)leaves->size << source->width_log, leaves->count, leaves->size);
}

sley_index sly_read_position(const sly_access *from, sley_index number)
{
    const void *const element = sly_address_of(from, number);
    return from->type.size == sizeof(int32_t) ? *(const int32_t *)element : *(const int64_t *)element;
}

void sly_write_position(const sly_access *to, sley_index number, sley_index position)
{
    void *const element = sly_address_of(to, number);
    if (to->type.size == sizeof(int32_t))
        *(int32_t *)element = (int32_t)position;
    else
        *(int64_t *)element = position;
}

sley_index sly_batch_length(sley_index size)
{
    return INT64_C(1) << sly_log2(SLY_BATCH_BYTES / size);
}

void sly_share_work(sly_task *task, const void *job, sley_index items, sley_index bytes)
{
    if (items > 1 && bytes >= 128 * SLY_KIB && sley_cpu_threads() > 1)
        sly_share_and_balance(task, job, (sly_range){0, items});
    else
        task(job, (sly_range){0, items});
}
