// Views and records as a kernel's body sees them on CUDA: shape.h's arithmetic, with types.
#define sley_in(T, rank) sley_view<T const, rank>
#define sley_inout(T, rank) sley_view<T, rank>

template <class T, int Rank> struct sley_view {
    T *base;
    sley_shape shape;

    __forceinline__ operator sley_view<const T, Rank>() const
    {
        return {base, shape};
    }
};

// NVRTC is touchy: without a loop in this function it forgets the alignment. A unit test watches for that.
template <int Rank, int Width, class T> sley_inline sley_view<T, Rank> sley_bind(T *base, const sley_shape &shape)
{
    sley_view<T, Rank> view = {base, shape};
    if (Width > 1)
        view.base = (T *)__builtin_assume_aligned(base, Width > 1 ? Width * sizeof(T) : 1);
    sley_align_rows(&view.shape, Rank, Width);
    return view;
}
#define SLEY_BIND(k, rank, width) sley_bind<rank, width>(sley_argument_##k, shape_##k)

template <class T, int Rank> sley_inline sley_index sley_size(const sley_view<T, Rank> &view, sley_index axis)
{
    return view.shape.size[axis];
}

// The base moves with each index, as compilers share more work between pointers than between sums.
template <class T, int Rank>
sley_inline sley_view<T, Rank - 1> sley_row(const sley_view<T, Rank> &view, sley_index index)
{
    sley_view<T, Rank - 1> row = {view.base, view.shape};
    sley_fix_index(&row.shape, index, Rank == 1);
    if (!SLEY_IS_TILE) {
        row.base += row.shape.element;
        row.shape.element = 0;
    }
    return row;
}

template <class T, int Rank>
sley_inline sley_view<T, Rank> sley_narrow(sley_view<T, Rank> view, int axis, sley_index start, sley_index count)
{
    sley_narrow_axis(&view.shape, axis, start, count);
    return view;
}

template <class T> sley_inline T &sley_at(const sley_view<T, 0> &view)
{
    if (!view.shape.is_blocked)
        return view.base[view.shape.element];
    return ((T *)((char *)view.base + sley_bytes_before(&view.shape)))[sley_element_in(&view.shape)];
}

template <class T, int Rank, class... Rest>
sley_inline T &sley_at(const sley_view<T, Rank> &view, sley_index index, Rest... rest)
{
    return sley_at(sley_row(view, index), rest...);
}

template <class T> sley_inline T &sley_checked_at(const sley_context *here, int site, const sley_view<T, 0> &view)
{
    return *(T *)sley_guard(here, site, &view.shape, (char *)&sley_at(view));
}

template <class T, int Rank, class... Rest>
sley_inline T &sley_checked_at(const sley_context *here, int site, const sley_view<T, Rank> &view, sley_index index,
                               Rest... rest)
{
    return sley_checked_at(here, site, sley_row(view, index), rest...);
}

// Records. A null pointer to the plain struct gives a path's type, constness and offset.
#define sley_ref(R) sley_one_of<R>
#define sley_const_ref(R) sley_one_of<const R>
#define sley_records(R) sley_all_of<R>
#define sley_const_records(R) sley_all_of<const R>
#define sley_field(ref, path) sley_scalar_at(ref, &((typename decltype(sley_same(ref))::plain *)0)->path)
#define sley_nested(ref, path) sley_nested_at(ref, &((typename decltype(sley_same(ref))::plain *)0)->path)
#define SLEY_PLACE_OF_(ref) (ref).place

template <class T> T sley_same(T);

template <class R> struct sley_one_of {
    typedef R plain;
    sley_place place;

    __forceinline__ operator sley_one_of<const R>() const
    {
        return {place};
    }
};

template <class R> struct sley_all_of {
    sley_places places;

    __forceinline__ operator sley_all_of<const R>() const
    {
        return {places};
    }
};

#define SLEY_BIND_RECORDS(k) (sley_all_of<sley_type_##k>{places_##k})
#define SLEY_BIND_EACH(k, index) sley_record(SLEY_BIND_RECORDS(k), index)

template <class R> sley_inline sley_index sley_size(const sley_all_of<R> &records, sley_index)
{
    return records.places.size[0];
}

template <class R>
sley_inline sley_one_of<R> sley_checked_record(const sley_context *here, int site, const sley_all_of<R> &records,
                                               sley_index index)
{
    return {sley_place_at(here, site, &records.places, index, sizeof(R))};
}

template <class R> sley_inline sley_one_of<R> sley_record(const sley_all_of<R> &records, sley_index index)
{
    return sley_checked_record(0, 0, records, index);
}

template <class R, class T> sley_inline T &sley_scalar_at(const sley_one_of<R> &record, T *offset)
{
    return ((T *)sley_part_at(record.place, (long)offset).block)[record.place.lane];
}

template <class R, class T> sley_inline sley_one_of<T> sley_nested_at(const sley_one_of<R> &record, T *offset)
{
    return {sley_part_at(record.place, (long)offset)};
}
