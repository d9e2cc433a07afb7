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
