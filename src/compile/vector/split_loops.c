/* A long sley_for that the CPU's threads can share. The library cuts it into chunks, by its length alone, and calls an
 * outlined function for each. That leaves the chunk's totals in a buffer, and the index's own thread then combines them
 * in order. So the bits are the same with any number of threads. */
#include "compile/vector/generator.h"

typedef struct splitting {
    sly_loop_totals totals;
    const sly_value **buffers; /* for each reduction */
    const sly_value *chunks;
    char done; /* a label */
} splitting;

/* Each lane of the current gang has its own. */
static const sly_value *place_of_total(sly_generator *gen, const splitting *loop, int k, const sly_value *chunk)
{
    const int size = sly_total_before(&loop->totals, k)->type.size;
    const sly_value *const first = sly_offset_by(gen, loop->buffers[k], chunk, NULL, (sley_index)size * gen->lanes);
    return sly_offset_by(gen, first, sly_lane_numbers(gen), NULL, size);
}

static const char *outline_chunk(sly_generator *gen, const splitting *loop, const sly_stmt *statement)
{
    const sly_loop_totals *const totals = &loop->totals;
    const sly_limits first = (*totals->counter)->limits, end = (*totals->end)->limits;
    sly_stmt alone = *statement;
    alone.next = NULL;
    sly_begin_outlining(gen, "i64 chunk, i64 first, i64 end");
    *totals->counter = sly_new_uniform(gen, SLY_I64, sly_either(first, end), "first");
    *totals->end = sly_new_uniform(gen, SLY_I64, sly_either(first, end), "end");
    sly_start_partial_totals(gen, totals);
    sly_run_gang_body(gen, &alone, NULL);
    const sly_value *const chunk = sly_new_uniform(gen, SLY_I64, (sly_limits){0, SLY_MOST_CHUNKS - 1}, "chunk");
    for (int k = 0; k < totals->locals.count && sly_is_reachable(gen); k++)
        sly_store_at(gen, place_of_total(gen, loop, k, chunk), *sly_slot_of(gen, totals->locals.items[k]));
    return sly_end_outlining(gen);
}

/* The loop's counter now counts the chunks. */
static void combine_chunk(sly_generator *gen, const void *context)
{
    const splitting *const loop = context;
    const sly_loop_totals *const totals = &loop->totals;
    const sly_value *const chunk = *totals->counter;
    sly_branch(gen, sly_compare(gen, SLY_OP_LESS, chunk, loop->chunks), false, &loop->done);
    for (int k = 0; k < totals->locals.count; k++) {
        const sly_value **const total = sly_slot_of(gen, totals->locals.items[k]);
        const sly_value *const part = sly_load_at(gen, place_of_total(gen, loop, k, chunk), (*total)->type);
        *total = sly_combine_totals(gen, totals, k, *total, part);
    }
    *totals->counter = sly_operate_with(gen, SLY_OP_ADD, chunk, 1);
}

static bool is_long(const sly_generator *gen, const sly_parallel_loop *loop)
{
    return loop->number < SLY_MOST_SHARED_LOOPS && (gen->variant->long_loops >> loop->number & 1);
}

bool sly_split_loop(sly_generator *gen, const sly_stmt *statement)
{
    const bool is_in_shared_loop = gen->schedule.shares_loops && gen->lanes > 1;
    splitting loop = {0};
    const sly_loop_totals *const totals = &loop.totals;
    if (!is_long(gen, statement->parallel) || gen->outlined || is_in_shared_loop ||
        !sly_find_loop_totals(gen, &loop.totals, statement->parallel) || !sly_is_uniform(*totals->counter) ||
        !sly_is_uniform(*totals->end))
        return false;
    loop.buffers = SLY_NEW_ARRAY(gen->arena, const sly_value *, totals->locals.count + 1);
    for (int k = 0; k < totals->locals.count; k++)
        loop.buffers[k] = sly_new_buffer(
            gen, "chunks", (sley_index)SLY_MOST_CHUNKS * gen->lanes * sly_total_before(totals, k)->type.size);
    const char *const function = outline_chunk(gen, &loop, statement);
    loop.chunks = sly_new_uniform(gen, SLY_I64, (sly_limits){0, SLY_MOST_CHUNKS},
                                  SLY_TEXT(gen, "run_chunks(%s, %s, %s, %s)", sly_imported(gen, SLY_RUN_CHUNKS),
                                           function, sly_scalar(gen, *totals->counter), sly_scalar(gen, *totals->end)));
    gen->now.tally.features |= SLY_HAS_SPLIT_LOOP;

    const sly_origin origin = sly_origin_here(gen);
    *totals->counter = sly_known(gen, SLY_I64, 0);
    sly_repeat(gen, combine_chunk, &loop, 0);
    sly_place_label(gen, &loop.done, &origin);
    return true;
}
