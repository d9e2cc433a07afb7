/* The bytes of a view or a transfer, as a sorted list of ranges that neither meet nor touch. */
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

sley_status sly_set_reserve(sly_range_set *set, sley_index more);

/* Takes time in proportion to the ranges that come after the new one, which is not empty. */
sley_status sly_set_add(sly_range_set *set, sly_range range);

/* From the lowest byte to the end of the highest, in a set that is not empty. */
sly_range sly_set_bounds(const sly_range_set *set);

sley_index sly_set_size(const sly_range_set *set);

void sly_set_free(sly_range_set *set);

#endif
