#include "layout/range_set.h"

#include "base/util.h"

#include <string.h>

sley_status sly_set_reserve(sly_range_set *set, sley_index more)
{
    if (set->count + more <= set->capacity)
        return SLEY_OK;
    const sley_index capacity = 2 * set->count + more + 2;
    sly_range *const ranges = realloc(set->ranges, (size_t)capacity * sizeof *ranges);
    if (!ranges)
        return sly_out_of_memory();
    set->ranges = ranges;
    set->capacity = capacity;
    return SLEY_OK;
}

sley_status sly_set_add(sly_range_set *set, sly_range range)
{
    const sley_status status = sly_set_reserve(set, 1);
    if (status != SLEY_OK)
        return status;
    sly_range *const end = set->ranges + set->count, *later = end;
    while (later > set->ranges && later[-1].begin > range.end)
        later--;
    sly_range *place = later;
    for (; place > set->ranges && place[-1].end >= range.begin; place--)
        range = (sly_range){sly_min(range.begin, place[-1].begin), sly_max(range.end, place[-1].end)};
    if (later < end)
        memmove(place + 1, later, (size_t)(end - later) * sizeof *later);
    *place = range;
    set->count += place + 1 - later;
    return SLEY_OK;
}

sly_range sly_set_bounds(const sly_range_set *set)
{
    return (sly_range){set->ranges[0].begin, set->ranges[set->count - 1].end};
}

sley_index sly_set_size(const sly_range_set *set)
{
    sley_index size = 0;
    for (sley_index k = 0; k < set->count; k++)
        size += set->ranges[k].end - set->ranges[k].begin;
    return size;
}

void sly_set_free(sly_range_set *set)
{
    if (set->capacity > 0)
        free(set->ranges);
    *set = (sly_range_set){0};
}
