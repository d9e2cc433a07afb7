#include "algorithm/layout.h"

#include "backend/gpu/builtin.h"
#include "base/util.h"

sly_map sly_map_of(const sley_array *view, int first, int end)
{
    sly_map map = {1, {1}, .stride = {1}};
    for (int axis = end - 1; axis >= first; axis--) {
        const sley_index size = view->extent.size[axis], stride = view->stride[axis], last = map.rank - 1;
        if (size <= 1)
            continue;
        if (map.size[last] > 1 && stride == map.size[last] * map.stride[last]) {
            map.size[last] *= size;
        } else {
            map.rank += map.size[last] > 1;
            map.size[map.rank - 1] = size;
            map.stride[map.rank - 1] = stride;
        }
    }
    for (int axis = 0; axis < map.rank - 1; axis++)
        map.inverse[axis] = sly_inverse_of(map.size[axis]);
    return map;
}

sly_layout sly_layout_of(const sley_array *view, int first)
{
    sly_layout layout = {sly_blocking_of(view), view->offset, sly_map_of(view, first, view->extent.rank)};
    if (layout.blocking.width_log == 0) {
        layout.blocking.offset += layout.position * layout.blocking.stride;
        layout.position = 0;
    }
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
                                  : width <= 1L << blocking->width_log && blocking->stride % alignment == 0;
    return sly_is_power_of_two(size) && across->stride[0] == 1 && are_adjacent && misfit % width == 0 &&
           blocking->offset % alignment == 0;
}

sly_operand sly_flat_operand(void *memory, sley_index offset, sley_type type, sley_index count)
{
    return (sly_operand){memory, {{1, {count}}, {1}, offset / type.size, type, .block_offset = offset % type.size}};
}
