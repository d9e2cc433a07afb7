// The arithmetic of views and records, without their types: views.cuh and views.cl add those. What the variant knows
// about a view is stored in it as a constant, and reaches each access once the helpers are inlined. variant.c
// writes the initialisers.
typedef struct sley_shape {
    sley_offset size[SLEY_AXES + 1], stride[SLEY_AXES + 1];
    sley_index element; // from the base, for the indices that are already fixed
    sley_index first;   // the column that the base points to
    bool unit_stride;
    bool is_blocked; // a field of records; then the base is in block 0, and these are as in sley_array:
    sley_offset position, block_stride, width_log;
    int parameter;
#if SLEY_CHECKED
    int axis;
    bool is_outside; // then `axis` stays at the first that was left
    sley_index wanted, limit;
#endif
} sley_shape;

// `width` elements from column `first` on are aligned to their total size. This changes nothing, but shows the compiler
// that the same holds in every row.
sley_inline void sley_align_rows(sley_shape *shape, int rank, int width)
{
#pragma unroll
    for (int axis = 0; axis < SLEY_AXES; axis++)
        shape->stride[axis] &= axis < rank - 1 ? -width : -1;
}

#if SLEY_CHECKED
sley_inline void sley_test_index(sley_shape *shape, int axis, sley_index index)
{
    if (!shape->is_outside && (index < 0 || index >= shape->size[axis])) {
        shape->is_outside = true;
        shape->axis += axis;
        shape->wanted = index;
        shape->limit = shape->size[axis];
    }
}
#endif

sley_inline void sley_narrow_axis(sley_shape *shape, int axis, sley_index start, sley_index count)
{
#if SLEY_CHECKED
    sley_test_index(shape, axis, start);
    sley_test_index(shape, axis, start + count - 1);
#endif
    if (shape->is_blocked)
        shape->position += (sley_offset)start * shape->stride[axis];
    else
        shape->element += (sley_offset)start * shape->stride[axis];
    shape->size[axis] = count;
}

// Along a unit stride the index keeps its 64 bits, so that neighbours are constant distances from one address. A tile's
// thread has no neighbours to merge, and does better with one narrow sum that its loops can step.
sley_inline void sley_fix_index(sley_shape *shape, sley_index index, bool is_last)
{
#if SLEY_CHECKED
    sley_test_index(shape, 0, index);
    shape->axis += !shape->is_outside;
#endif
    if (shape->is_blocked)
        shape->position += (sley_offset)index * shape->stride[0];
    else if (SLEY_IS_TILE)
        shape->element =
            (sley_offset)shape->element + (sley_offset)index * (is_last && shape->unit_stride ? 1 : shape->stride[0]);
    else if (is_last && shape->unit_stride)
        shape->element += index - shape->first;
    else
        shape->element += (sley_offset)index * shape->stride[0];
#pragma unroll
    for (int axis = 1; axis < SLEY_AXES; axis++) {
        shape->size[axis - 1] = shape->size[axis];
        shape->stride[axis - 1] = shape->stride[axis];
    }
}

// Once every index is fixed, the element is number sley_element_in(shape) from sley_bytes_before(shape) past the base.
sley_inline sley_index sley_bytes_before(const sley_shape *shape)
{
    return shape->is_blocked ? (sley_index)(shape->position >> shape->width_log) * shape->block_stride : 0;
}

sley_inline sley_index sley_element_in(const sley_shape *shape)
{
    return shape->is_blocked ? shape->position & (((sley_offset)1 << shape->width_log) - 1) : shape->element;
}

sley_inline sley_global char *sley_guard(const sley_context *here, int site, const sley_shape *shape,
                                         sley_global char *element)
{
#if SLEY_CHECKED
    if (shape->is_outside)
        return sley_trespass(here, site, shape->parameter, shape->axis, shape->wanted, shape->limit);
#endif
    return element;
}

// Where one record lies, and where all of a parameter's do.
typedef struct sley_place {
    sley_global char *block;
    int lane, width;
} sley_place;

typedef struct sley_places {
    sley_offset size[1], stride, position;
    sley_global char *base;
    int width, parameter;
} sley_places;

// `here` is null where the index needs no check.
sley_inline sley_place sley_place_at(const sley_context *here, int site, const sley_places *all, sley_index index,
                                     unsigned long record_size)
{
    if (here && (index < 0 || index >= all->size[0])) {
        const sley_place nowhere = {sley_trespass(here, site, all->parameter, 0, index, all->size[0]), 0, 1};
        return nowhere;
    }
    const sley_count position = all->position + (sley_offset)index * all->stride, lane = position & (all->width - 1);
    const sley_place place = {all->base + (position - lane) * record_size, (int)lane, all->width};
    return place;
}

// The part of a record that starts at this offset in the plain struct.
sley_inline sley_place sley_part_at(sley_place place, sley_index offset)
{
    place.block += offset * place.width;
    return place;
}
