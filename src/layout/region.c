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
    sley_index bytes = view->type.size;
    for (int axis = 0; axis < view->extent.rank; axis++)
        bytes *= view->stride[axis] ? view->extent.size[axis] : 1;
    return bytes == footprint.end - footprint.begin;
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
    sley_array view = {{1, {first->end - first->begin}}, {1}, first->begin, .type = sly_scalar_type(SLEY_UINT8)};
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
