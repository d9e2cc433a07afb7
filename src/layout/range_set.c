#include "layout/range_set.h"

#include "base/util.h"

#include <string.h>

sley_status sly_set_reserve(sly_range_set *set, sley_index changes)
{
    if (set->count + changes <= set->capacity)
        return SLEY_OK;
    const sley_index capacity = 2 * set->count + changes + 2;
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

/* The set's ranges that meet or touch the bounds of another, which is not empty. */
static sly_range_set near(const sly_range_set *set, const sly_range_set *other)
{
    const sly_range bounds = sly_set_bounds(other);
    const sley_index first = first_after(set, bounds.begin - 1), last = first_after(set, bounds.end);
    const bool has_last = last < set->count && set->ranges[last].begin <= bounds.end;
    return (sly_range_set){set->ranges + first, last + has_last - first, 0};
}

/* Edges alternate between a range's beginning and its end. */
static sley_index edge(sly_range_set set, sley_index number)
{
    if (number == 2 * set.count)
        return INT64_MAX;
    return number % 2 ? set.ranges[number / 2].end : set.ranges[number / 2].begin;
}

/* Bit 2a + b says whether a byte is kept, where a and b say whether it is in each set. */
typedef enum rule { EITHER = 0xe, BOTH = 0x8, FIRST_ONLY = 0x4 } rule;

/* Returns the number of ranges written. They may overlap those of `a`, if they start b.count ranges before them. */
static sley_index merge(sly_range *result, sly_range_set a, sly_range_set b, rule keeps)
{
    sley_index count = 0, begin = 0;
    bool was_kept = false;
    for (sley_index i = 0, j = 0; i < 2 * a.count || j < 2 * b.count;) {
        const sley_index in_a = edge(a, i), in_b = edge(b, j), byte = sly_min(in_a, in_b);
        i += in_a == byte;
        j += in_b == byte;
        const bool is_kept = (unsigned)keeps >> (2 * (i % 2) + j % 2) & 1;
        if (is_kept && !was_kept)
            begin = byte;
        if (was_kept && !is_kept)
            result[count++] = (sly_range){begin, byte};
        was_kept = is_kept;
    }
    return count;
}

static void change(sly_range_set *set, const sly_range_set *other, rule keeps)
{
    if (other->count == 0)
        return;
    sly_range_set old = near(set, other);
    sly_range *const start = old.ranges;
    const sley_index later = set->ranges + set->count - (start + old.count);
    old.ranges = memmove(start + other->count, start, (size_t)(old.count + later) * sizeof *start);
    const sley_index count = merge(start, old, *other, keeps);
    memmove(start + count, old.ranges + old.count, (size_t)later * sizeof *start);
    set->count += count - old.count;
}

void sly_set_add(sly_range_set *set, const sly_range_set *more)
{
    if (more->count != 1 || !sly_set_covers(set, more->ranges[0]))
        change(set, more, EITHER);
}

void sly_set_remove(sly_range_set *set, const sly_range_set *less)
{
    if (less->count > 0 && sly_set_meets(set, sly_set_bounds(less)))
        change(set, less, FIRST_ONLY);
}

sley_status sly_set_select(sly_range_set *result, const sly_range_set *a, const sly_range_set *b,
                           const sly_range_set *except)
{
    result->count = 0;
    if (a->count == 0 || !sly_set_meets(b, sly_set_bounds(a)))
        return SLEY_OK;
    const sly_range_set offered = near(b, a), unwanted = except->count > 0 ? near(except, a) : *except;
    const sley_status status = sly_set_reserve(result, a->count + offered.count + unwanted.count);
    if (status == SLEY_OK) {
        result->count = merge(result->ranges, *a, offered, BOTH);
        sly_set_remove(result, &unwanted);
    }
    return status;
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

bool sly_set_meets(const sly_range_set *set, sly_range range)
{
    const sly_range held = sly_set_first(set, range);
    return held.begin < held.end;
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
