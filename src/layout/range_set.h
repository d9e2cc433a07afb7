/* A set of bytes, as sorted ranges that neither meet nor touch. */
#ifndef SLY_LAYOUT_RANGE_SET_H
#define SLY_LAYOUT_RANGE_SET_H

#include "layout/shape.h"

typedef struct sly_range_set {
    sly_range *ranges;
    sley_index count, capacity;
} sly_range_set;

/* Makes room for that many adds and removes, which then can't fail. */
sley_status sly_set_reserve(sly_range_set *set, sley_index changes);

void sly_set_add(sly_range_set *set, sly_range range);
void sly_set_remove(sly_range_set *set, sly_range range);

/* The first stretch of `within` that is in the set; if there is none, the empty range at within.end. */
sly_range sly_set_first(const sly_range_set *set, sly_range within);

bool sly_set_covers(const sly_range_set *set, sly_range range);

void sly_set_free(sly_range_set *set);

#endif
