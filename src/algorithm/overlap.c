#include "algorithm/overlap.h"

#include "layout/region.h"

static sley_index common_divisor(sley_index a, sley_index b)
{
    while (b != 0) {
        const sley_index rest = a % b;
        a = b;
        b = rest;
    }
    return llabs(a);
}

/* The view's bytes lie in runs of `length`, which start a multiple of `period` from `start`. */
typedef struct lattice {
    sley_index start, length, period;
} lattice;

static lattice lattice_of(const sley_array *view)
{
    const sly_layout layout = sly_layout_of(view, 0);
    const sly_blocking *const blocks = &layout.blocking;
    if (blocks->width_log > 0)
        return (lattice){blocks->offset, (sley_index)view->type.size << blocks->width_log, blocks->stride};
    sley_index period = 0;
    for (int axis = 0; axis < layout.map.rank; axis++)
        if (layout.map.size[axis] > 1)
            period = common_divisor(period, layout.map.stride[axis] * blocks->stride);
    return (lattice){blocks->offset, view->type.size, period};
}

/* The GCD test of dependence analysis. */
static bool are_interleaved(lattice a, lattice b)
{
    const sley_index period = common_divisor(a.period, b.period);
    if (period == 0)
        return false;
    const sley_index distance = ((b.start - a.start) % period + period) % period;
    return distance >= a.length && distance + b.length <= period;
}

static bool sets_meet(const sly_range_set *a, const sly_range_set *b)
{
    for (sley_index in_a = 0, in_b = 0; in_a < a->count && in_b < b->count;) {
        if (sly_ranges_meet(a->ranges[in_a], b->ranges[in_b]))
            return true;
        if (a->ranges[in_a].end <= b->ranges[in_b].begin)
            in_a++;
        else
            in_b++;
    }
    return false;
}

sley_status sly_share_bytes(const sley_array *a, const sley_array *b, bool *share)
{
    const sley_index every_run = (sley_index)1 << 48;
    *share = false;
    if (are_interleaved(lattice_of(a), lattice_of(b)))
        return SLEY_OK;
    sly_range_set bytes_of_a = {0}, bytes_of_b = {0};
    bool is_exact;
    sley_status status = sly_list_bytes(&bytes_of_a, a, every_run, &is_exact);
    if (status == SLEY_OK)
        status = sly_list_bytes(&bytes_of_b, b, every_run, &is_exact);
    *share = status == SLEY_OK && sets_meet(&bytes_of_a, &bytes_of_b);
    sly_set_free(&bytes_of_a);
    sly_set_free(&bytes_of_b);
    return status;
}

bool sly_is_part_of_each(const sley_array *part, const sley_array *whole)
{
    const sly_layout inner = sly_layout_of(part, 0), outer = sly_layout_of(whole, 0);
    const sley_index width_log = outer.blocking.width_log;
    if (inner.blocking.width_log != width_log || inner.position != outer.position || inner.map.rank != outer.map.rank)
        return false;
    for (int axis = 0; axis < outer.map.rank; axis++)
        if (inner.map.size[axis] != outer.map.size[axis] ||
            inner.map.stride[axis] * inner.blocking.stride != outer.map.stride[axis] * outer.blocking.stride)
            return false;
    const sley_index start = inner.blocking.offset - outer.blocking.offset;
    return start >= 0 && start + ((sley_index)part->type.size << width_log) <= (sley_index)whole->type.size
                                                                                   << width_log;
}
