// Views as a kernel's body sees them on CUDA. What the variant knows about a view is stored in it as a constant, and
// reaches each access once the helpers are inlined.
typedef long sley_index;
#if SLEY_WIDE
typedef long sley_offset;
typedef unsigned long sley_count;
#else
typedef int sley_offset;
typedef unsigned sley_count;
#endif

#define sley_global
#define sley_inline static __forceinline__
#define sley_in(T, rank) sley_view<T const, rank>
#define sley_inout(T, rank) sley_view<T, rank>

template <class T> using sley_literal = T;

template <int Rank> struct sley_shape {
    sley_offset size[Rank + 1], stride[Rank + 1]; // one more, since an array can't be empty
    sley_index first;                             // the column that `base` points to
    bool unit_stride;
    bool is_blocked; // a field of records; then `base` is in block 0, and these are as in sley_array:
    sley_offset position, block_stride, width_log;
};

template <class T, int Rank> struct sley_view {
    T *base;
    sley_shape<Rank> shape;

    __forceinline__ operator sley_view<const T, Rank>() const
    {
        return {base, shape};
    }
};

// `Width` elements from column `first` on, and so on in every row, are aligned to their total size.
template <int Rank, bool UnitStride, int Width, bool Blocked, class T>
sley_inline sley_view<T, Rank> sley_bind(T *base, const sley_offset *words, sley_index first)
{
    sley_view<T, Rank> view = {};
    view.base = base;
    view.shape.unit_stride = UnitStride;
    if (Blocked) {
        view.shape.is_blocked = true;
        view.shape.position = words[2 * Rank];
        view.shape.block_stride = words[2 * Rank + 1];
        view.shape.width_log = words[2 * Rank + 2];
    }
    if (Width > 1) {
        view.base = (T *)__builtin_assume_aligned(base, Width > 1 ? Width * sizeof(T) : 1);
        view.shape.first = first;
    }
#pragma unroll
    for (int axis = 0; axis < Rank; axis++) {
        view.shape.size[axis] = words[axis];
        view.shape.stride[axis] = words[Rank + axis] & -Width;
    }
    return view;
}

template <class T, int Rank> sley_inline sley_index sley_size(const sley_view<T, Rank> &view, sley_index axis)
{
    return view.shape.size[axis];
}

// Along a unit stride the index keeps its 64 bits, so that neighbours are constant distances from one address.
template <class T, int Rank>
sley_inline sley_view<T, Rank - 1> sley_row(const sley_view<T, Rank> &view, sley_index index)
{
    sley_view<T, Rank - 1> row = {};
    row.shape.is_blocked = view.shape.is_blocked;
    row.shape.position = view.shape.position + (sley_offset)index * view.shape.stride[0];
    row.shape.block_stride = view.shape.block_stride;
    row.shape.width_log = view.shape.width_log;
    if (view.shape.is_blocked)
        row.base = view.base;
    else if (Rank == 1 && view.shape.unit_stride)
        row.base = view.base + (index - view.shape.first);
    else
        row.base = view.base + (sley_offset)index * view.shape.stride[0];
    row.shape.first = view.shape.first;
    row.shape.unit_stride = view.shape.unit_stride;
#pragma unroll
    for (int axis = 1; axis < Rank; axis++) {
        row.shape.size[axis - 1] = view.shape.size[axis];
        row.shape.stride[axis - 1] = view.shape.stride[axis];
    }
    return row;
}

template <class T> sley_inline T &sley_at(const sley_view<T, 0> &view)
{
    if (!view.shape.is_blocked)
        return *view.base;
    const sley_offset block = view.shape.position >> view.shape.width_log;
    return ((T *)((char *)view.base +
                  (long)block * view.shape.block_stride))[view.shape.position - (block << view.shape.width_log)];
}

template <class T, int Rank, class... Rest>
sley_inline T &sley_at(const sley_view<T, Rank> &view, sley_index index, Rest... rest)
{
    return sley_at(sley_row(view, index), rest...);
}

// Records. A null pointer to the plain struct gives a path's type, constness and offset.
#define sley_ref(R) sley_place_of<R>
#define sley_const_ref(R) sley_place_of<const R>
#define sley_records(R) sley_all_of<R>
#define sley_const_records(R) sley_all_of<const R>
#define sley_field(ref, path) sley_scalar_at(ref, &((typename decltype(sley_same(ref))::plain *)0)->path)
#define sley_nested(ref, path) sley_nested_at(ref, &((typename decltype(sley_same(ref))::plain *)0)->path)

template <class T> T sley_same(T);

template <class R> struct sley_place_of {
    typedef R plain;
    char *sley_block;
    int sley_lane, sley_width;

    __forceinline__ operator sley_place_of<const R>() const
    {
        return {sley_block, sley_lane, sley_width};
    }
};

template <class R> struct sley_all_of {
    char *base;
    sley_offset size, stride, position;
    int width;

    __forceinline__ operator sley_all_of<const R>() const
    {
        return {base, size, stride, position, width};
    }
};

template <bool UnitStride, int Width, class R>
sley_inline sley_all_of<R> sley_bind_records(R *base, const sley_offset *words)
{
    return {(char *)base, words[0], UnitStride ? 1 : words[1], words[2], Width};
}

template <class R> sley_inline sley_index sley_size(const sley_all_of<R> &records, sley_index)
{
    return records.size;
}

template <class R> sley_inline sley_place_of<R> sley_record(const sley_all_of<R> &records, sley_index index)
{
    const sley_count position = records.position + (sley_offset)index * records.stride,
                     lane = position & (records.width - 1);
    return {records.base + (position - lane) * sizeof(R), (int)lane, records.width};
}

template <class R, class T> sley_inline T &sley_scalar_at(const sley_place_of<R> &place, T *offset)
{
    return ((T *)(place.sley_block + (long)offset * place.sley_width))[place.sley_lane];
}

template <class R, class T> sley_inline sley_place_of<T> sley_nested_at(const sley_place_of<R> &place, T *offset)
{
    return {place.sley_block + (long)offset * place.sley_width, place.sley_lane, place.sley_width};
}
