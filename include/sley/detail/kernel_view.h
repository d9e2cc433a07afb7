/* Views as a kernel's body sees them on the CPU.
 *
 * A view is the address of a sley_view_, disguised as a pointer whose type spells out the rest: T (**)[rank + 1], with
 * the inner pointer const if it is read-only. So any T works, the compiler checks rank and writes, and after inlining
 * nothing is left but the address arithmetic. */
#ifndef SLEY_DETAIL_KERNEL_VIEW_H
#define SLEY_DETAIL_KERNEL_VIEW_H

#include <sley/detail/launch.h>
#include <sley/detail/watch.h>

typedef struct sley_view_ {
    char *base;
    sley_index position, block_stride, width_log; /* as in sley_array */
    sley_index size[SLEY_MAX_RANK];
    sley_index stride[SLEY_MAX_RANK];
    int watch;
} sley_view_;

/* Axes are spelled out rather than looped over: the compiler must see through them before it unrolls anything. */
#define SLEY_AXES_(X) X(0), X(1), X(2), X(3), X(4), X(5), X(6), X(7)

SLEY_INLINE_ sley_view_ sley_bind_(const sley_argument_slot_ *slots, void *base, int rank, bool dense, int watch)
{
#define SLEY_SIZE_OF_(axis) ((axis) < rank ? slots[1 + (axis)].number : 0)
#define SLEY_GIVEN_STRIDE_(axis) ((axis) < rank ? slots[1 + rank + (axis)].number : 0)
#define SLEY_STRIDE_OF_(axis) (dense && (axis) == rank - 1 ? 1 : SLEY_GIVEN_STRIDE_(axis))
    const sley_argument_slot_ *const blocks = slots + 1 + 2 * rank;
    const sley_view_ view = {(char *)base,
                             dense ? 0 : blocks[0].number,
                             dense ? 0 : blocks[1].number,
                             blocks[2].number,
                             {SLEY_AXES_(SLEY_SIZE_OF_)},
                             {SLEY_AXES_(SLEY_STRIDE_OF_)},
                             watch};
    return view;
}

SLEY_INLINE_ void *sley_address_(const sley_view_ *view, const char *site, int rank, sley_index element_size,
                                 sley_index i0, sley_index i1, sley_index i2, sley_index i3, sley_index i4,
                                 sley_index i5, sley_index i6, sley_index i7)
{
    const sley_index *const step = view->stride;
    const sley_index position = view->position + i0 * step[0] + i1 * step[1] + i2 * step[2] + i3 * step[3] +
                                i4 * step[4] + i5 * step[5] + i6 * step[6] + i7 * step[7];
    char *const address = view->block_stride == 0
                              ? view->base + element_size * position
                              : view->base + (position >> view->width_log) * view->block_stride +
                                    (position & (((sley_index)1 << view->width_log) - 1)) * element_size;
    if (view->watch && rank <= 2) /* a short call counts for less against inlining a helper */
        sley_watch_element_(view->watch, site, address, i0, i1);
    else if (view->watch)
        sley_watch_element_(view->watch, site, address, i0, i1, i2, i3, i4, i5, i6, i7);
    return address;
}

/* Where one record lies. */
typedef struct sley_record_ref_ {
    char *block;
    sley_index lane, width;
    int watch;
} sley_record_ref_;

/* A record's width and size are known to the compiler. */
SLEY_INLINE_ sley_view_ sley_bind_records_(const sley_argument_slot_ *slots, void *base, bool dense, int width,
                                           sley_index size, int watch)
{
    const sley_view_ view = {(char *)base,
                             slots[3].number,
                             width * size,
                             __builtin_ctz((unsigned)width),
                             {slots[1].number},
                             {dense ? 1 : slots[2].number},
                             watch};
    return view;
}

SLEY_INLINE_ sley_record_ref_ sley_record_ref_of_(const sley_view_ *records, sley_index index)
{
    const sley_index position = records->position + index * records->stride[0],
                     width = (sley_index)1 << records->width_log;
    const sley_record_ref_ record = {records->base + (position >> records->width_log) * records->block_stride,
                                     position & (width - 1), width, records->watch};
    return record;
}

/* The record `steps` indices after `first`, which has the index `start`. A dense loop stays within one block. */
SLEY_INLINE_ sley_record_ref_ sley_record_ref_after_(const sley_view_ *records, const sley_record_ref_ *first,
                                                     sley_index start, sley_index steps, bool dense)
{
    const sley_record_ref_ record = {first->block, first->lane + steps, first->width, first->watch};
    return dense && first->width > 1 ? record : sley_record_ref_of_(records, start + steps);
}

SLEY_INLINE_ sley_view_ sley_row_(const sley_view_ *view, sley_index index)
{
#define SLEY_NEXT_SIZE_(axis) ((axis) < 7 ? view->size[((axis) + 1) % 8] : 0)
#define SLEY_NEXT_STRIDE_(axis) ((axis) < 7 ? view->stride[((axis) + 1) % 8] : 0)
    const sley_view_ lower = {view->base,
                              view->position + index * view->stride[0],
                              view->block_stride,
                              view->width_log,
                              {SLEY_AXES_(SLEY_NEXT_SIZE_)},
                              {SLEY_AXES_(SLEY_NEXT_STRIDE_)},
                              view->watch ? sley_watch_row_(view->watch, index) : 0};
    return lower;
}

SLEY_INLINE_ sley_view_ sley_narrow_(sley_view_ view, int axis, sley_index start, sley_index count)
{
    view.position += start * view.stride[axis];
    view.size[axis] = count;
    view.watch = view.watch ? sley_watch_part_(view.watch, axis, start, count) : 0;
    return view;
}

#define SLEY_VIEW_HAS_AXIS_ "the view has no such axis"
#define SLEY_VIEW_HAS_RANK_ "sley_at needs one index per axis"
#define SLEY_VIEW_HAS_ROWS_ "a view of rank 0 has no rows"
SLEY_DECLARE_RULE_(SLEY_VIEW_HAS_AXIS_)
SLEY_DECLARE_RULE_(SLEY_VIEW_HAS_RANK_)
SLEY_DECLARE_RULE_(SLEY_VIEW_HAS_ROWS_)

/* clang-format off */
#define SLEY_NARROW_(view, axis, start, count)                                     \
    SLEY_HANDLE_(sley_view_, __typeof__(&*(view)), sley_narrow_(*SLEY_VIEW_(view), \
        (axis) + SLEY_REQUIRE_((axis) >= 0 && (axis) < SLEY_RANK_(view), SLEY_VIEW_HAS_AXIS_), start, count))

#define SLEY_VIEW_(view) SLEY_DATA_OF_(sley_view_, view)
#define SLEY_ELEMENT_(view) __typeof__((**(view))[0])
#define SLEY_ELEMENT_SIZE_(view) ((sley_index)sizeof((**(view))[0]))
#define SLEY_RANK_(view) ((int)(sizeof(**(view)) / (size_t)SLEY_ELEMENT_SIZE_(view)) - 1)

#define SLEY_AT_(count, view, i0, i1, i2, i3, i4, i5, i6, i7, ...)                                  \
    (*(SLEY_IF_WRITABLE_(view, SLEY_ELEMENT_(view) *, const SLEY_ELEMENT_(view) *))sley_address_(   \
        SLEY_VIEW_(view), SLEY_SITE_, count,                                                        \
        SLEY_ELEMENT_SIZE_(view) + SLEY_REQUIRE_(SLEY_RANK_(view) == (count), SLEY_VIEW_HAS_RANK_), \
        i0, i1, i2, i3, i4, i5, i6, i7))

#define SLEY_ROW_(view, index)                                                           \
    SLEY_HANDLE_(sley_view_,                                                             \
        SLEY_IF_WRITABLE_(view, __typeof__(SLEY_ELEMENT_(view)) (**)[SLEY_RANK_(view)],  \
                          __typeof__(SLEY_ELEMENT_(view)) (*const *)[SLEY_RANK_(view)]), \
        sley_row_(SLEY_VIEW_(view), (index) + SLEY_REQUIRE_(SLEY_RANK_(view) > 0, SLEY_VIEW_HAS_ROWS_)))
/* clang-format on */

#endif
