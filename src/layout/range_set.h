/* A set of bytes, as sorted ranges that neither meet nor touch. */
#ifndef SLY_LAYOUT_RANGE_SET_H
#define SLY_LAYOUT_RANGE_SET_H

#include "layout/shape.h"

typedef struct sly_range_set {
    sly_range *ranges;
    sley_index count, capacity; /* a capacity of 0 means that the ranges are borrowed */
} sly_range_set;

/* A set to read, which lasts as long as the range does. */
static inline sly_range_set sly_set_of(sly_range *range)
{
    return (sly_range_set){range, range->begin < range->end, 0};
}

/* Makes room to add or remove that many ranges, which then can't fail. */
sley_status sly_set_reserve(sly_range_set *set, sley_index changes);

/* These take time in proportion to the ranges of the two sets, or less. */
void sly_set_add(sly_range_set *set, const sly_range_set *more);
void sly_set_remove(sly_range_set *set, const sly_range_set *less);

/* Replaces `result` with the bytes that are in both `a` and `b`, and not in `except`. */
sley_status sly_set_select(sly_range_set *result, const sly_range_set *a, const sly_range_set *b,
                           const sly_range_set *except);

/* The first stretch of `within` that is in the set; if there is none, the empty range at within.end. */
sly_range sly_set_first(const sly_range_set *set, sly_range within);

bool sly_set_covers(const sly_range_set *set, sly_range range);
bool sly_set_meets(const sly_range_set *set, sly_range range);

/* From the lowest byte to the end of the highest, in a set that is not empty. */
sly_range sly_set_bounds(const sly_range_set *set);

sley_index sly_set_size(const sly_range_set *set);

void sly_set_free(sly_range_set *set);

#endif
