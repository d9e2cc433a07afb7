/* What a tile and its arrays add to a kernel's definition: see kernel_jobs.h. The tile is a first, hidden parameter. */
#ifndef SLEY_DETAIL_TILE_JOBS_H
#define SLEY_DETAIL_TILE_JOBS_H

#include <sley/detail/kernel_jobs.h>

#define SLEY_TAG_TILE_PARAMETERS_(name, indices, sizes, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12, p13, p14,   \
                                  p15, p16, p17, p18, p19, p20, p21, p22, p23, p24, p25, p26, p27, p28, p29, p30, p31, \
                                  p32, ...)                                                                            \
    SLEY_STATIC_ASSERT_(sizeof #p32 == 1, "a tile kernel has at most 31 parameters");                                  \
    SLEY_STATIC_ASSERT_(SLEY_COUNT_ indices <= 3, "a tile kernel has 1 to 3 indices");                                 \
    SLEY_DEFINE_KERNEL_(name, indices, SLEY_COUNT_ indices, (SLEY_THREE_AXES_OF_(sizes)),                              \
                        (SLEY_TILE_OF_(indices, sizes), p1, SLEY_KIND_##p2, SLEY_KIND_##p3, SLEY_KIND_##p4,            \
                         SLEY_KIND_##p5, SLEY_KIND_##p6, SLEY_KIND_##p7, SLEY_KIND_##p8, SLEY_KIND_##p9,               \
                         SLEY_KIND_##p10, SLEY_KIND_##p11, SLEY_KIND_##p12, SLEY_KIND_##p13, SLEY_KIND_##p14,          \
                         SLEY_KIND_##p15, SLEY_KIND_##p16, SLEY_KIND_##p17, SLEY_KIND_##p18, SLEY_KIND_##p19,          \
                         SLEY_KIND_##p20, SLEY_KIND_##p21, SLEY_KIND_##p22, SLEY_KIND_##p23, SLEY_KIND_##p24,          \
                         SLEY_KIND_##p25, SLEY_KIND_##p26, SLEY_KIND_##p27, SLEY_KIND_##p28, SLEY_KIND_##p29,          \
                         SLEY_KIND_##p30, SLEY_KIND_##p31))

/* In the place of a rank, the tile has (rank, three sizes), and an array has (the brackets of its sizes). */
#define SLEY_TILE_OF_(indices, sizes) \
    (SLEY_AS_TILE_, SLEY_USE_VALUE_, sley_window_, (SLEY_COUNT_ sizes, SLEY_THREE_AXES_OF_(sizes)), sley_window)
#define SLEY_THREE_AXES_OF_(sizes) SLEY_JOIN_(SLEY_THREE_AXES_, SLEY_COUNT_ sizes) sizes
#define SLEY_THREE_AXES_1(x) 1, 1, x
#define SLEY_THREE_AXES_2(y, x) 1, y, x
#define SLEY_THREE_AXES_3(z, y, x) z, y, x
#define SLEY_KIND_shared(T, name, ...) (SLEY_AS_SHARED_, , T, SLEY_BRACKETS_(name, __VA_ARGS__), name)
#define SLEY_KIND_own(T, ...) (SLEY_AS_OWN_, , T, SLEY_BRACKETS_(__VA_ARGS__), SLEY_FIRST_(__VA_ARGS__, ))
#define SLEY_BRACKETS_(...) SLEY_JOIN_(SLEY_BRACKETS_AFTER_, SLEY_COUNT_(__VA_ARGS__))(__VA_ARGS__)
#define SLEY_BRACKETS_AFTER_1(name)
#define SLEY_BRACKETS_AFTER_2(name, a) [a]
#define SLEY_BRACKETS_AFTER_3(name, a, b) [a][b]
#define SLEY_BRACKETS_AFTER_4(name, a, b, c) [a][b][c]

#define SLEY_AS_TILE_(job, ...) job##TILE_(__VA_ARGS__)
#define SLEY_AS_SHARED_(job, ...) job##ARRAY_(SLEY_SHARED_, __VA_ARGS__)
#define SLEY_AS_OWN_(job, ...) job##ARRAY_(SLEY_OWN_, __VA_ARGS__)

/* One tile, as its body sees it. */
typedef struct sley_tile_facts_ {
    sley_index first[3];
    int inside[3];
    bool is_watched;
} sley_tile_facts_;

SLEY_INLINE_ sley_window_ sley_window_of_(const sley_extent *origin, const sley_extent *extent, int rank)
{
    sley_window_ window = {{0, 0, 0}, {1, 1, 1}};
    for (int axis = 0; axis < rank; axis++) {
        window.origin[3 - rank + axis] = origin ? origin->size[axis] : 0;
        window.size[3 - rank + axis] = extent->size[axis];
    }
    return window;
}

#define SLEY_TILE_START_(axis) window->origin[axis] + start[axis]
#define SLEY_TILE_INSIDE_(axis, most) \
    (int)(window->size[axis] - start[axis] < (most) ? window->size[axis] - start[axis] : (most))

SLEY_INLINE_ sley_tile_facts_ sley_tile_at_(const sley_window_ *window, bool is_watched, sley_index layer,
                                            sley_index line, sley_index column, int rank, int depth, int height,
                                            int width)
{
    const sley_index start[] = {rank > 2 ? layer * depth : 0, rank > 1 ? line * height : 0, column * width};
    const sley_tile_facts_ tile = {{SLEY_TILE_START_(0), SLEY_TILE_START_(1), SLEY_TILE_START_(2)},
                                   {rank > 2 ? SLEY_TILE_INSIDE_(0, depth) : 1,
                                    rank > 1 ? SLEY_TILE_INSIDE_(1, height) : 1, SLEY_TILE_INSIDE_(2, width)},
                                   is_watched};
    return tile;
}

#define SLEY_TILE_ENUM_(rank, depth, height, width)                                                         \
    SLEY_STATIC_ASSERT_((rank) == sley_rank_, "a tile has one size for each index");                        \
    SLEY_STATIC_ASSERT_((depth) > 0 && (height) > 0 && (width) > 0 && (depth) * (height) * (width) <= 1024, \
                        "a tile has 1 to 1024 threads");                                                    \
    enum { sley_rows_of_a_tile_kernel_ = (depth) * (height), sley_columns_ = (width) };
#define SLEY_TILE_SHAPE_(rank, depth, height, width) [rank][depth][height][width]

#define SLEY_CALLER_PARAMETER_TILE_ SLEY_AS_NOTHING_
#define SLEY_CALLER_ADDRESS_TILE_(use, T, shape, name) \
    (name = sley_window_of_(sley_from_, &sley_extent_, SLEY_FIRST_ shape), &name),
#define SLEY_DESCRIPTION_TILE_(use, T, shape, name) SLEY_DESCRIPTION_VALUE_(use, T, 0, name)
#define SLEY_FRAME_MEMBER_TILE_ SLEY_FRAME_MEMBER_VALUE_
#define SLEY_UNPACK_TILE_(use, T, shape, name) SLEY_UNPACK_VALUE_(use, T, 0, name) SLEY_TILE_ENUM_ shape
#define SLEY_BODY_ARGUMENT_TILE_(use, T, shape, name)                                                                  \
    ,                                                                                                                  \
        sley_tile_at_(&sley_local_##name, sley_watched_, sley_at_.outer[0], sley_row_index_, sley_start_ + sley_step_, \
                      SLEY_OPEN_ shape),                                                                               \
        NULL
#define SLEY_BODY_PARAMETER_TILE_(use, T, shape, name) \
    , SLEY_UNUSED_ const sley_tile_facts_ sley_tile_, SLEY_UNUSED_ const char(*sley_tile_shape_) SLEY_TILE_SHAPE_ shape

/* Returns the array, ready for the next tile. */
SLEY_INLINE_ void *sley_tile_array_(void *array, const char *name, size_t size, size_t element_size, bool is_struct,
                                    bool is_own, bool is_watched)
{
    if (is_own)
        __builtin_memset(array, 0, size);
    if (is_watched)
        sley_watch_tile_array_(name, array, size, element_size, is_struct, is_own);
    return array;
}

#define SLEY_SHARED_DECLARATOR_(name, brackets) name brackets
#define SLEY_OWN_DECLARATOR_(name, brackets) name[sley_rows_of_a_tile_kernel_][sley_columns_] brackets
#define SLEY_SHARED_PARAMETER_(name, brackets) name brackets
#define SLEY_OWN_PARAMETER_(name, brackets) (*sley_own_##name)[sizeof ****sley_tile_shape_] brackets
#define SLEY_SHARED_IS_OWN_ false
#define SLEY_OWN_IS_OWN_ true

#define SLEY_UNPACK_ARRAY_(kind, use, T, brackets, name)                                                 \
    SLEY_ALIGNAS_(64) T kind##DECLARATOR_(sley_local_##name, brackets);                                  \
    SLEY_STATIC_ASSERT_(sizeof sley_local_##name <=                                                      \
                            (kind##IS_OWN_ ? 512 * sley_rows_of_a_tile_kernel_ * sley_columns_ : 49152), \
                        "a shared array has at most 48 KiB, and a thread's own at most 512 bytes");
#define SLEY_BODY_ARGUMENT_ARRAY_(kind, use, T, brackets, name)                                                        \
    , (__typeof__(&*sley_local_##name))sley_tile_array_(sley_local_##name, #name, sizeof sley_local_##name, sizeof(T), \
                                                        SLEY_TYPE_CODE_(T) == SLEY_STRUCT, kind##IS_OWN_,              \
                                                        sley_watched_)
#define SLEY_BODY_PARAMETER_ARRAY_(kind, use, T, brackets, name) , SLEY_UNUSED_ T kind##PARAMETER_(name, brackets)

/* The CPU keeps a tile's arrays on its stack, so their sum has a limit too. */
#define SLEY_OWN_BYTES_ARRAY_(kind, use, T, brackets, name) +(kind##IS_OWN_ ? sizeof(T brackets) : 0)
#define SLEY_OWN_BYTES_TILE_ SLEY_AS_NOTHING_
#define SLEY_OWN_BYTES_VALUE_ SLEY_AS_NOTHING_
#define SLEY_OWN_BYTES_VIEW_ SLEY_AS_NOTHING_
#define SLEY_OWN_BYTES_EACH_ SLEY_AS_NOTHING_
#define SLEY_OWN_BYTES_RECORDS_ SLEY_AS_NOTHING_
#define SLEY_OWN_BYTES_REDUCTION_ SLEY_AS_NOTHING_

#define SLEY_BASE_PARAMETER_TILE_ SLEY_AS_NOTHING_
#define SLEY_RESTRICT_PARAMETER_TILE_ SLEY_AS_NOTHING_
#define SLEY_BASE_NAME_TILE_ SLEY_AS_NOTHING_
#define SLEY_BASE_ARGUMENT_TILE_ SLEY_AS_NOTHING_
#define SLEY_STRETCH_TILE_ SLEY_AS_NOTHING_
#define SLEY_NUMBER_MEMBER_TILE_ SLEY_NUMBER_MEMBER_VALUE_
#define SLEY_NEEDS_FLATTENING_TILE_ SLEY_AS_NOTHING_
#define SLEY_BEFORE_LOOP_TILE_ SLEY_AS_NOTHING_
#define SLEY_CALLER_PARAMETER_ARRAY_ SLEY_AS_NOTHING_
#define SLEY_CALLER_ADDRESS_ARRAY_ SLEY_AS_NOTHING_
#define SLEY_DESCRIPTION_ARRAY_ SLEY_AS_NOTHING_
#define SLEY_FRAME_MEMBER_ARRAY_ SLEY_AS_NOTHING_
#define SLEY_BASE_PARAMETER_ARRAY_ SLEY_AS_NOTHING_
#define SLEY_RESTRICT_PARAMETER_ARRAY_ SLEY_AS_NOTHING_
#define SLEY_BASE_NAME_ARRAY_ SLEY_AS_NOTHING_
#define SLEY_BASE_ARGUMENT_ARRAY_ SLEY_AS_NOTHING_
#define SLEY_STRETCH_ARRAY_ SLEY_AS_NOTHING_
#define SLEY_NUMBER_MEMBER_ARRAY_ SLEY_AS_NOTHING_
#define SLEY_NEEDS_FLATTENING_ARRAY_ SLEY_AS_NOTHING_
#define SLEY_BEFORE_LOOP_ARRAY_ SLEY_AS_NOTHING_

#endif
