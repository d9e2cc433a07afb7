#include "layout/region.h"

#include "base/util.h"
#include "layout/record.h"

static sley_array without_repeats(sley_array view)
{
    for (int axis = 0; axis < view.extent.rank; axis++)
        if (view.stride[axis] == 0)
            view.extent.size[axis] = 1;
    return view;
}

bool sly_is_dense(const sley_array *view, sly_range footprint)
{
    return sly_occupied_bytes(view) == footprint.end - footprint.begin;
}

static sley_status add(sly_range_set *set, sley_index first, sley_index size)
{
    return sly_set_add(set, (sly_range){first, first + size});
}

/* A run of positions, a block at a time: whole if the run fills it, else each scalar's lanes. */
static sley_status add_lanes(sly_range_set *set, const sly_block_move *move, sly_range run)
{
    const sley_index width = (sley_index)1 << move->to.width_log;
    const sly_fields *const fields = move->fields;
    const bool blocks_touch = width * fields->plain.size == move->to.stride;
    sley_status status = SLEY_OK;
    for (sley_index count; status == SLEY_OK && run.begin < run.end; run.begin += count) {
        count = sly_min(run.end - run.begin, width - run.begin % width);
        if (count == width) {
            count = blocks_touch ? (run.end - run.begin) / width * width : width;
            status = add(set, sly_leaf_byte(&move->to, run.begin, 0, 0), count * fields->plain.size);
            continue;
        }
        for (const sly_leaves *leaves = fields->leaves; leaves < fields->leaves + fields->count; leaves++)
            for (sley_index k = 0; status == SLEY_OK && k < leaves->count; k++)
                status = add(set, sly_leaf_byte(&move->to, run.begin, leaves->offset + k * leaves->size, leaves->size),
                             count * leaves->size);
    }
    return status;
}

/* At most: the part blocks at its ends, and for a field every block between. */
static sley_index ranges_per_run(const sley_array *view, const sly_block_move *move)
{
    sley_index scalars = 0;
    for (int k = 0; k < move->fields->count; k++)
        scalars += move->fields->leaves[k].count;
    return 2 * scalars + (view->type.record ? 1 : move->positions.run >> move->to.width_log);
}

static sley_status list_blocks(sly_range_set *set, const sley_array *view, sley_index most_runs, bool *is_exact)
{
    const sly_block_move move = sly_plan_block_move(view, view);
    const sley_index runs = sly_element_count(&move.positions.loops);
    *is_exact = runs <= most_runs / ranges_per_run(view, &move);
    if (!*is_exact) {
        sly_footprint footprint;
        (void)sly_find_footprint(view, &footprint);
        return add(set, footprint.bytes.begin, footprint.bytes.end - footprint.bytes.begin);
    }
    sley_status status = SLEY_OK;
    sly_cursor cursor = sly_cursor_at(&move.positions, 0);
    for (sley_index k = 0; status == SLEY_OK && k < runs; k++, sly_advance(&cursor, &move.positions, 1))
        status = add_lanes(set, &move, (sly_range){cursor.to, cursor.to + move.positions.run});
    return status;
}

sley_status sly_list_bytes(sly_range_set *set, const sley_array *view, sley_index most_runs, bool *is_exact)
{
    const sley_array distinct = without_repeats(*view);
    if (sly_is_blocked(view))
        return list_blocks(set, &distinct, most_runs, is_exact);

    sly_move move = sly_plan_move(&distinct, &distinct);
    *is_exact = sly_element_count(&move.loops) <= most_runs;
    while (sly_element_count(&move.loops) > most_runs) {
        const int last = --move.loops.rank;
        move.run += (move.loops.size[last] - 1) * move.to.stride[last];
    }
    const sley_index runs = sly_element_count(&move.loops);
    sley_status status = sly_set_reserve(set, runs);
    sly_cursor cursor = sly_cursor_at(&move, 0);
    for (sley_index k = 0; status == SLEY_OK && k < runs; k++, sly_advance(&cursor, &move, 1))
        status = add(set, cursor.to, move.run);
    return status;
}

/* The ranges that sly_list_bytes needs to be exact, at most. */
static sley_index count_runs(const sley_array *view, sley_index *run_bytes)
{
    const sley_array distinct = without_repeats(*view);
    if (!sly_is_blocked(view)) {
        const sly_move move = sly_plan_move(&distinct, &distinct);
        *run_bytes = move.run;
        return sly_element_count(&move.loops);
    }
    const sly_block_move move = sly_plan_block_move(&distinct, &distinct);
    const sley_index runs = sly_element_count(&move.positions.loops) * ranges_per_run(view, &move);
    *run_bytes = sly_occupied_bytes(view) / runs;
    return runs;
}

bool sly_is_listed_exactly(const sley_array *view)
{
    sley_index run_bytes;
    return count_runs(view, &run_bytes) <= SLY_MOST_RUNS;
}

bool sly_has_many_short_runs(const sley_array *view)
{
    enum { MANY = 4096, LONG_RUN = 512 };
    sley_index run_bytes;
    if (sly_element_count(&view->extent) <= MANY)
        return false;
    const sley_index runs = count_runs(view, &run_bytes);
    return runs > SLY_MOST_RUNS || (runs > MANY && run_bytes < LONG_RUN);
}

/* A view's bytes lie within `length` of begin + k * period, for integers k. A period of 0 means one run. */
typedef struct pattern {
    sley_index begin, length, period;
} pattern;

static sley_index gcd(sley_index a, sley_index b)
{
    while (b != 0) {
        const sley_index rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static pattern pattern_of(const sley_array *view, sly_range footprint)
{
    if (view->type.record && sly_is_blocked(view))
        return (pattern){footprint.begin, footprint.end - footprint.begin, 0};
    if (sly_is_blocked(view))
        return (pattern){view->block_offset, (sley_index)view->block_width * view->type.size, view->block_stride};
    const sly_move move = sly_plan_move(view, view);
    pattern found = {move.to.offset, move.run, 0};
    for (int axis = 0; axis < move.loops.rank; axis++)
        found.period = gcd(found.period, move.to.stride[axis]);
    return found;
}

bool sly_may_share_bytes(const sley_array *a, const sley_array *b)
{
    sly_footprint of_a, of_b;
    (void)sly_find_footprint(a, &of_a);
    (void)sly_find_footprint(b, &of_b);
    if (!sly_ranges_meet(of_a.bytes, of_b.bytes))
        return false;
    const pattern first = pattern_of(a, of_a.bytes), second = pattern_of(b, of_b.bytes);
    const sley_index period = gcd(first.period, second.period);
    if (period == 0)
        return true;
    const sley_index distance = ((second.begin - first.begin) % period + period) % period;
    return distance < first.length || distance + second.length > period;
}

sley_index sly_occupied_bytes(const sley_array *view)
{
    sley_index bytes = view->type.size;
    for (int axis = 0; axis < view->extent.rank; axis++)
        bytes *= view->stride[axis] ? view->extent.size[axis] : sly_min(view->extent.size[axis], 1);
    return bytes;
}

sley_array sly_view_of_bytes(sly_range bytes)
{
    return (sley_array){{1, {bytes.end - bytes.begin}}, {1}, bytes.begin, .type = sly_scalar_type(SLEY_UINT8)};
}

sley_array sly_in_memory_order(const sley_array *view)
{
    sly_footprint footprint;
    (void)sly_find_footprint(view, &footprint);
    if (sly_occupied_bytes(view) >= footprint.bytes.end - footprint.bytes.begin) /* more, if elements coincide */
        return sly_view_of_bytes(footprint.bytes);
    const sley_array distinct = without_repeats(*view);
    const sly_move move = sly_plan_move(&distinct, &distinct);
    if (sly_is_blocked(view) || move.loops.rank == SLEY_MAX_RANK)
        return distinct;
    sley_array bytes = sly_view_of_bytes((sly_range){move.to.offset, move.to.offset + move.run});
    for (int axis = move.loops.rank - 1; axis >= 0; axis--)
        sly_add_first_axis(&bytes, move.loops.size[axis], move.to.stride[axis]);
    return bytes;
}

static bool is_shifted(const sly_range *a, const sly_range *b, sley_index count, sley_index shift)
{
    for (sley_index k = 0; k < count; k++)
        if (b[k].begin - a[k].begin != shift || b[k].end - a[k].end != shift)
            return false;
    return true;
}

/* Each new axis repeats all that has been taken so far. */
sley_array sly_next_lattice(const sly_range_set *set, sley_index *next)
{
    const sly_range *const first = set->ranges + *next;
    const sley_index left = set->count - *next;
    sley_array view = sly_view_of_bytes(*first);
    sley_index taken = 1;
    while (view.extent.rank < SLEY_MAX_RANK && 2 * taken <= left) {
        const sley_index stride = first[taken].begin - first->begin;
        sley_index repeats = 1;
        while ((repeats + 1) * taken <= left && is_shifted(first, first + repeats * taken, taken, repeats * stride))
            repeats++;
        if (repeats == 1)
            break;
        sly_add_first_axis(&view, repeats, stride);
        taken *= repeats;
    }
    *next += taken;
    return view;
}
