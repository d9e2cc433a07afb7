/* Where the element with a given row-major number lies. device/layouts.h has the same structs. */
#ifndef SLY_ALGORITHM_LAYOUT_H
#define SLY_ALGORITHM_LAYOUT_H

#include "layout/record.h"
#include "runtime/launch/computation.h"

/* From a number to a position. The fastest axis is first, axes that follow each other are merged, and there is one. */
typedef struct sly_map {
    sley_index rank, size[SLEY_MAX_RANK], stride[SLEY_MAX_RANK];
    uint32_t inverse[SLEY_MAX_RANK];
} sly_map;

/* Without blocks, `position` is 0 and the offset is that of the first element. */
typedef struct sly_layout {
    sly_blocking blocking;
    sley_index position;
    sly_map map;
} sly_layout;

/* For axes `first` up to `end`, and for those from `first` on. These two fill in a struct that is all zeros, which
 * saves a short call from copying it. */
void sly_set_map(sly_map *map, const sley_array *view, int first, int end);
void sly_set_layout(sly_layout *layout, const sley_array *view, int first);

sly_map sly_map_of(const sley_array *view, int first, int end);
sly_layout sly_layout_of(const sley_array *view, int first);

static inline sley_index sly_follow_map(const sly_map *map, sley_index number)
{
    sley_index position = 0;
    for (int axis = 0; axis < map->rank - 1; number /= map->size[axis++])
        position += number % map->size[axis] * map->stride[axis];
    return position + number * map->stride[map->rank - 1];
}

/* Whether the elements, of this size, lie one after another. */
static inline bool sly_is_flat(const sly_layout *layout, sley_index size)
{
    return layout->map.rank == 1 && layout->map.stride[0] == 1 && layout->blocking.width_log == 0 &&
           layout->blocking.stride == size;
}

/* Whether each `width` elements from a multiple of that on are adjacent, and aligned for the widest accesses. `across`
 * goes over them in the place of the layout's own map; the other one only has to keep that so. */
bool sly_has_packs(const sly_layout *layout, const sly_map *across, const sly_map *other, sley_index size,
                   sley_index width);

void sly_swap_axes(sley_array *view, int a, int b);

/* Puts some axes of a view, and of its twin if it has one, in the order of their strides. Equal ones keep their order.
 */
void sly_order_axes(sley_array *view, sley_array *twin, int first, int end);

/* That many adjacent elements, from a byte of an allocation on. */
sly_operand sly_flat_operand(void *memory, sley_index offset, sley_type type, sley_index count);

/* Where a scalar's first element lies in its allocation. */
sley_index sly_byte_of_first(const sly_operand *operand);

static inline sley_index sly_length(const sly_operand *operand)
{
    return sly_element_count(&operand->view.extent);
}

#endif
