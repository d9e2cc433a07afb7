#include "layout/range_set.h"

#include "base/util.h"

#include <string.h>

sley_status sly_set_reserve(sly_range_set *set, sley_index changes)
{
    if (set->count + changes <= set->capacity)
        return SLEY_OK;
    const sley_index capacity = 2 * (set->count + changes);
    sly_range *const ranges = realloc(set->ranges, (size_t)capacity * sizeof *ranges);
    if (!ranges)
        return sly_out_of_memory();
    set->ranges = ranges;
    set->capacity = capacity;
    return SLEY_OK;
}

/* The first range that ends after the byte. */
static sley_index first_after(const sly_range_set *set, sley_index byte)
{
    sley_index low = 0, high = set->count;
    while (low < high) {
        const sley_index middle = low + (high - low) / 2;
        if (set->ranges[middle].end > byte)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static void replace(sly_range_set *set, sley_index first, sley_index end, const sly_range *pieces, int count)
{
    if (first + count != end)
        memmove(set->ranges + first + count, set->ranges + end, (size_t)(set->count - end) * sizeof *pieces);
    for (int k = 0; k < count; k++)
        set->ranges[first + k] = pieces[k];
    set->count += count - (end - first);
}

void sly_set_add(sly_range_set *set, sly_range range)
{
    if (range.begin >= range.end)
        return;
    const sley_index first = first_after(set, range.begin - 1);
    sley_index end = first;
    for (; end < set->count && set->ranges[end].begin <= range.end; end++)
        range = (sly_range){sly_min(range.begin, set->ranges[end].begin), sly_max(range.end, set->ranges[end].end)};
    replace(set, first, end, &range, 1);
}

void sly_set_remove(sly_range_set *set, sly_range range)
{
    const sley_index first = first_after(set, range.begin);
    sley_index end = first;
    while (end < set->count && sly_ranges_meet(set->ranges[end], range))
        end++;
    if (end == first)
        return;

    sly_range left_over[2];
    int count = 0;
    if (set->ranges[first].begin < range.begin)
        left_over[count++] = (sly_range){set->ranges[first].begin, range.begin};
    if (set->ranges[end - 1].end > range.end)
        left_over[count++] = (sly_range){range.end, set->ranges[end - 1].end};
    replace(set, first, end, left_over, count);
}

sly_range sly_set_first(const sly_range_set *set, sly_range within)
{
    const sley_index at = first_after(set, within.begin);
    if (at == set->count || !sly_ranges_meet(set->ranges[at], within))
        return (sly_range){within.end, within.end};
    return (sly_range){sly_max(set->ranges[at].begin, within.begin), sly_min(set->ranges[at].end, within.end)};
}

bool sly_set_covers(const sly_range_set *set, sly_range range)
{
    const sly_range held = sly_set_first(set, range);
    return held.begin == range.begin && held.end == range.end;
}

void sly_set_free(sly_range_set *set)
{
    free(set->ranges);
    *set = (sly_range_set){0};
}
