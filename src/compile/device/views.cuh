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
template <int Rank, bool UnitStride, int Width, class T>
sley_inline sley_view<T, Rank> sley_bind(T *base, const sley_offset *words, sley_index first)
{
    sley_view<T, Rank> view = {};
    view.base = base;
    view.shape.unit_stride = UnitStride;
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
    if (Rank == 1 && view.shape.unit_stride)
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
    return *view.base;
}

template <class T, int Rank, class... Rest>
sley_inline T &sley_at(const sley_view<T, Rank> &view, sley_index index, Rest... rest)
{
    return sley_at(sley_row(view, index), rest...);
}
