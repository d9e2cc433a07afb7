// Views and records. What the variant knows about a view is stored in it as a constant, and reaches each access once
// the helpers are inlined. print/variant.c writes the initialisers.
typedef struct sley_view {
    sley_global char *base;
    sley_offset size[SLEY_AXES + 1], stride[SLEY_AXES + 1];
    int rank, element_size;
    sley_index element; // from the base, for the indices that are already fixed
    sley_index first;   // the column that the base points to
    bool unit_stride;
    bool is_packed;  // its rows are short, and follow one another; the base then points to row `first`
    bool is_blocked; // a field of records; then the base is in block 0, and these are as in sley_array:
    sley_offset position, block_stride, width_log;
    int parameter;
#if SLEY_CHECKED
    int axis;
    bool is_outside; // then `axis` stays at the first that was left
    sley_index wanted, limit;
#endif
} sley_view;

// `width` elements from column `first` on are aligned to their total size. This changes nothing, but shows the compiler
// that the same holds in every row.
sley_inline sley_view sley_aligned(sley_view view, int width)
{
#pragma unroll
    for (int axis = 0; axis < SLEY_AXES; axis++)
        view.stride[axis] &= axis < view.rank - 1 - view.is_packed ? -width : -1;
    return view;
}

#define sley_size(view, axis) ((sley_index)(view).size[axis])

#if SLEY_CHECKED
sley_inline void sley_test_index(sley_view *view, int axis, sley_index index)
{
    if (!view->is_outside && (index < 0 || index >= view->size[axis])) {
        view->is_outside = true;
        view->axis += axis;
        view->wanted = index;
        view->limit = view->size[axis];
    }
}
#endif

sley_inline sley_view sley_narrow(sley_view view, int axis, sley_index start, sley_index count)
{
#if SLEY_CHECKED
    sley_test_index(&view, axis, start);
    sley_test_index(&view, axis, start + count - 1);
#endif
    if (view.is_blocked)
        view.position += (sley_offset)start * view.stride[axis];
    else
        view.element += (sley_offset)start * view.stride[axis];
    view.size[axis] = count;
    return view;
}

// Compilers make better addresses of a step in elements than of a product in bytes.
sley_inline sley_global char *sley_step(sley_global char *base, sley_index elements, int size)
{
    if (size == 2)
        return (sley_global char *)((sley_global short *)base + elements);
    if (size == 4)
        return (sley_global char *)((sley_global int *)base + elements);
    if (size == 8)
        return (sley_global char *)((sley_global long *)base + elements);
    return base + elements * size;
}

// Along a unit stride the index keeps its 64 bits, so that neighbours are constant distances from one address; and the
// base moves with each index, as compilers share more work between pointers than between sums. A tile's thread has no
// neighbours to merge, and does better with one narrow sum that its loops can step.
sley_inline sley_view sley_row(sley_view view, sley_index index)
{
    const bool is_dense = --view.rank == 0 && view.unit_stride;
#if SLEY_CHECKED
    sley_test_index(&view, 0, index);
    view.axis += !view.is_outside;
#endif
    if (view.is_blocked)
        view.position += (sley_offset)index * view.stride[0];
    else if (SLEY_IS_TILE)
        view.element = (sley_offset)view.element + (sley_offset)index * (is_dense ? 1 : view.stride[0]);
    else if (view.is_packed && view.rank == 1)
        view.element += (index - view.first) * view.stride[0];
    else if (is_dense)
        view.element += index - (view.is_packed ? 0 : view.first);
    else
        view.element += (sley_offset)index * view.stride[0];
    if (!SLEY_IS_TILE) {
        view.base = sley_step(view.base, view.element, view.element_size);
        view.element = 0;
    }
#pragma unroll
    for (int axis = 1; axis < SLEY_AXES; axis++) {
        view.size[axis - 1] = view.size[axis];
        view.stride[axis - 1] = view.stride[axis];
    }
    return view;
}

// Once every index is fixed.
sley_inline sley_global char *sley_address(sley_view view)
{
    if (!view.is_blocked)
        return sley_step(view.base, view.element, view.element_size);
    const sley_index lane = view.position & (((sley_offset)1 << view.width_log) - 1);
    return view.base + (sley_index)(view.position >> view.width_log) * view.block_stride + lane * view.element_size;
}
#define sley_at(T, view) (*(sley_global T *)sley_address(view))

#if SLEY_CHECKED
sley_inline sley_global char *sley_checked_address(const sley_context *here, int site, sley_view view)
{
    if (view.is_outside)
        return sley_out_of_bounds(here, site, view.parameter, view.axis, view.wanted, view.limit);
    return sley_address(view);
}
#define sley_checked_at(T, here, site, view) (*(sley_global T *)sley_checked_address(here, site, view))
#endif

// Where one record lies, and where all of a parameter's do.
typedef struct sley_record_ref {
    sley_global char *block;
    int lane, width;
} sley_record_ref;

typedef struct sley_record_view {
    sley_global char *base;
    sley_offset count, stride, position;
    int width, record_size, parameter;
} sley_record_view;

#define sley_count_of(records, axis) ((sley_index)(records).count)

// `here` is null where the index needs no check.
sley_inline sley_record_ref sley_record(const sley_context *here, int site, sley_record_view all, sley_index index)
{
    if (here && (index < 0 || index >= all.count)) {
        const sley_record_ref nowhere = {sley_out_of_bounds(here, site, all.parameter, 0, index, all.count), 0, 1};
        return nowhere;
    }
    const sley_count position = all.position + (sley_offset)index * all.stride, lane = position & (all.width - 1);
    const sley_record_ref record = {all.base + (position - lane) * (unsigned long)all.record_size, (int)lane,
                                    all.width};
    return record;
}

// The part of a record that starts at this offset in the plain struct.
sley_inline sley_record_ref sley_nested(sley_record_ref record, sley_index offset)
{
    record.block += offset * record.width;
    return record;
}

sley_inline sley_global char *sley_lane_address(sley_record_ref record, sley_index size)
{
    return record.block + record.lane * size;
}
#define sley_field(T, record, offset) (*(sley_global T *)sley_lane_address(sley_nested(record, offset), sizeof(T)))
