// Views and records as a kernel's body sees them on OpenCL: shape.h's arithmetic, with types.
//
// As on the host, a view is the address of a sley_view, disguised as a pointer whose type spells out the element and
// the rank. The host compiler has refused writes to an `in` view, so both kinds have one type here.
// prelude/opencl_views.h has the macros with optional arguments, which OpenCL's preprocessor lacks.
#define sley_in(T, rank) __typeof__(__global T(*const *)[(rank) + 1])
#define sley_inout sley_in

typedef struct sley_view {
    sley_shape shape;
    __global char *base;
} sley_view;

#define SLEY_VIEW(view) ((const sley_view *)(view))
#define SLEY_POINTER(view) __typeof__(&(**(view))[0])
#define SLEY_RANK_OF(view) (sizeof **(view) / sizeof(**(view))[0] - 1)
#define SLEY_HELD(Type, value)        \
    (const void *)(__private Type[1]) \
    {                                 \
        value                         \
    }

#define SLEY_UNPACK_VALUE(k)            \
    const union {                       \
        sley_packed_##k packed;         \
        sley_type_##k value;            \
    } unpacked_##k = {pack.packed_##k}; \
    const sley_type_##k sley_argument_##k = unpacked_##k.value;

// The mask changes nothing, but shows the compiler the alignment.
#define SLEY_UNPACK_VIEW(k, alignment) \
    __global char *const sley_argument_##k = (__global char *)sley_buffer_##k + (pack.packed_##k.at[0] & -alignment);

sley_inline sley_view sley_bind(__global char *base, sley_shape shape, int rank, int width)
{
    sley_view view = {shape, base};
    sley_align_rows(&view.shape, rank, width);
    return view;
}
#define SLEY_BIND(k, rank, width) \
    (sley_in(sley_type_##k, rank))SLEY_HELD(sley_view, sley_bind(sley_argument_##k, shape_##k, rank, width))

// The sizes come first, in sley_places too.
#define sley_size(view, axis) ((sley_index)((const sley_offset *)(view))[axis])

sley_inline sley_view sley_row_of(const sley_view *view, sley_index index, bool is_last)
{
    sley_view row = *view;
    sley_fix_index(&row.shape, index, is_last);
    return row;
}
#define sley_row(view, index)                                            \
    ((__typeof__((**(view))[0])(*const *)[SLEY_RANK_OF(view)])SLEY_HELD( \
        sley_view, sley_row_of(SLEY_VIEW(view), index, SLEY_RANK_OF(view) == 1)))

sley_inline sley_view sley_part_of(const sley_view *view, int axis, sley_index start, sley_index count)
{
    sley_view part = *view;
    sley_narrow_axis(&part.shape, axis, start, count);
    return part;
}
#define sley_narrow(view, axis, start, count) \
    ((__typeof__(&*(view)))SLEY_HELD(sley_view, sley_part_of(SLEY_VIEW(view), axis, start, count)))

sley_inline __global char *sley_address(const sley_context *here, int site, const sley_view *view, sley_index size,
                                        int rank, sley_index i0, sley_index i1, sley_index i2, sley_index i3,
                                        sley_index i4, sley_index i5, sley_index i6, sley_index i7)
{
    const sley_index indices[] = {i0, i1, i2, i3, i4, i5, i6, i7};
    sley_shape shape = view->shape;
#pragma unroll
    for (int axis = 0; axis < SLEY_AXES; axis++)
        if (axis < rank)
            sley_fix_index(&shape, indices[axis], axis == rank - 1);
    return sley_guard(here, site, &shape, view->base + sley_bytes_before(&shape) + sley_element_in(&shape) * size);
}
#define SLEY_AT(site, view, i0, i1, i2, i3, i4, i5, i6, i7)                                                          \
    (*(SLEY_POINTER(view))sley_address(SLEY_CHECKER, site, SLEY_VIEW(view), sizeof(**(view))[0], SLEY_RANK_OF(view), \
                                       i0, i1, i2, i3, i4, i5, i6, i7))

#if SLEY_CHECKED
#define SLEY_CHECKER sley_here
#else
#define SLEY_CHECKER 0
#endif

// Records. A null pointer to the plain struct gives a path's offset.
#define sley_ref(R) __typeof__(__global R *const *)
#define sley_records(R) __typeof__(__global R *const *const *)
#define sley_const_ref sley_ref
#define sley_const_records sley_records

#define SLEY_PLACE_OF_(ref) (*(const sley_place *)(ref))
#define SLEY_OFFSET_OF(ref, path) ((sley_index) & ((__typeof__(&**(ref)))0)->path)

sley_inline __global char *sley_lane_of(sley_place part, sley_index size)
{
    return part.block + part.lane * size;
}
#define sley_field(ref, path)                                                                                 \
    (*(__typeof__(&(**(ref)).path))sley_lane_of(sley_part_at(SLEY_PLACE_OF_(ref), SLEY_OFFSET_OF(ref, path)), \
                                                sizeof(**(ref)).path))
#define sley_nested(ref, path)                                  \
    ((__typeof__(&(**(ref)).path) const *)SLEY_HELD(sley_place, \
                                                    sley_part_at(SLEY_PLACE_OF_(ref), SLEY_OFFSET_OF(ref, path))))

#define SLEY_RECORD_AT(here, site, records, index) \
    ((__typeof__(&**(records)))SLEY_HELD(          \
        sley_place, sley_place_at(here, site, (const sley_places *)(records), index, sizeof ***(records))))
#define SLEY_BIND_RECORDS(k) ((sley_records(sley_type_##k)) & places_##k)
#define SLEY_BIND_EACH(k, index) SLEY_RECORD_AT(0, 0, SLEY_BIND_RECORDS(k), index)
