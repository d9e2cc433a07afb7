#include "algorithm/layout.h"

#include "backend/gpu/device_code.h"
#include "base/util.h"

void sly_set_map(sly_map *map, const sley_array *view, int first, int end)
{
    int last = 0;
    map->size[0] = map->stride[0] = 1;
    for (int axis = end - 1; axis >= first; axis--) {
        const sley_index size = view->extent.size[axis], stride = view->stride[axis];
        if (size <= 1)
            continue;
        if (map->size[last] > 1 && stride == map->size[last] * map->stride[last]) {
            map->size[last] *= size;
        } else {
            last += map->size[last] > 1;
            map->size[last] = size;
            map->stride[last] = stride;
        }
    }
    map->rank = last + 1;
    for (int axis = 0; axis < last; axis++)
        map->inverse[axis] = sly_inverse_of(map->size[axis]);
}

void sly_set_layout(sly_layout *layout, const sley_array *view, int first)
{
    layout->blocking = sly_blocking_of(view);
    if (layout->blocking.width_log == 0)
        layout->blocking.offset += view->offset * layout->blocking.stride;
    else
        layout->position = view->offset;
    sly_set_map(&layout->map, view, first, view->extent.rank);
}

sly_map sly_map_of(const sley_array *view, int first, int end)
{
    sly_map map = {0};
    sly_set_map(&map, view, first, end);
    return map;
}

sly_layout sly_layout_of(const sley_array *view, int first)
{
    sly_layout layout = {0};
    sly_set_layout(&layout, view, first);
    return layout;
}

bool sly_has_packs(const sly_layout *layout, const sly_map *across, const sly_map *other, sley_index size,
                   sley_index width)
{
    const sly_blocking *const blocking = &layout->blocking;
    const sley_index alignment = sly_min(size * width, 16);
    sley_index misfit = layout->position | (across->rank > 1 ? across->size[0] : 0);
    for (int axis = 1; axis < across->rank; axis++)
        misfit |= across->stride[axis];
    for (int axis = 0; other && axis < other->rank; axis++)
        misfit |= other->size[axis] > 1 ? other->stride[axis] : 0;
    const bool are_adjacent = blocking->width_log == 0
                                  ? blocking->stride == size
                                  : width <= INT64_C(1) << blocking->width_log && blocking->stride % alignment == 0;
    return sly_is_power_of_two(size) && across->stride[0] == 1 && are_adjacent && misfit % width == 0 &&
           blocking->offset % alignment == 0;
}

sly_operand sly_flat_operand(void *memory, sley_index offset, sley_type type, sley_index count)
{
    return (sly_operand){memory, {{1, {count}}, {1}, offset / type.size, type, .block_offset = offset % type.size}};
}

sley_index sly_byte_of_first(const sly_operand *operand)
{
    const sly_blocking blocking = sly_blocking_of(&operand->view);
    return sly_leaf_byte(&blocking, operand->view.offset, 0, operand->view.type.size);
}

void sly_swap_axes(sley_array *view, int a, int b)
{
    const sley_index size = view->extent.size[a], stride = view->stride[a];
    view->extent.size[a] = view->extent.size[b];
    view->stride[a] = view->stride[b];
    view->extent.size[b] = size;
    view->stride[b] = stride;
}

void sly_order_axes(sley_array *view, sley_array *twin, int first, int end)
{
    for (int next = first + 1; next < end; next++) {
        for (int axis = next; axis > first && llabs(view->stride[axis - 1]) < llabs(view->stride[axis]); axis--) {
            sly_swap_axes(view, axis - 1, axis);
            if (twin)
                sly_swap_axes(twin, axis - 1, axis);
        }
    }
}
