/* A sley_for whose turns are lanes. Full gangs take most of them, and masked ones or a plain loop the rest. Each lane
 * has its own total of each reduction, and the totals are then combined in halves. So the order of a sum depends only
 * on the number of turns. */
#include "compile/vector/generator.h"

typedef struct sharing {
    const sly_stmt *loop;
    sly_limits turns;
    sly_loop_totals totals;
    bool is_tail;
    char done; /* a label */
} sharing;

/* Combines the upper half of the lanes with the lower, until so many are left. */
static const sly_value *fold_lanes(sly_generator *gen, const sharing *loop, int reduction, const sly_value *total,
                                   int lanes)
{
    const int given = gen->lanes, size = total->type.size;
    while (gen->lanes > lanes) {
        const sly_value *const lower = sly_in_lanes(gen, total, size);
        const sly_value *const upper = sly_new_vector(gen, SLY_VARYING, lower->type, lower->limits, size);
        const int registers = sly_register_count(gen, size);
        int64_t from[SLY_MOST_LANES];
        gen->lanes /= 2;
        for (int lane = 0; lane < gen->lanes; lane++)
            from[lane] = gen->lanes + lane;
        for (int k = 0; k < registers / 2; k++)
            sly_define_register(gen, upper, k, sly_register(gen, lower, registers / 2 + k));
        if (registers == 1)
            sly_define_register(gen, upper, 0,
                                SLY_TEXT(gen, "permute(u%dv, %s, %s)", 8 * size, sly_register(gen, lower, 0),
                                         sly_list_lanes(gen, from, size, 0)));
        total = sly_combine_totals(gen, &loop->totals, reduction, lower, upper);
    }
    if (lanes == 1)
        total = sly_new_uniform(gen, total->type, sly_limits_of(total->type),
                                SLY_TEXT(gen, "%s[0]", sly_register(gen, sly_in_lanes(gen, total, size), 0)));
    gen->lanes = given;
    return total;
}

static void run_gang(sly_generator *gen, const void *context)
{
    const sharing *const loop = context;
    const sly_value *const first = *loop->totals.counter, *const full = gen->now.path.mask;
    const sly_value *const left = sly_operate(gen, SLY_OP_SUBTRACT, *loop->totals.end, first);
    sly_branch(gen, sly_operate_with(gen, SLY_OP_LESS, left, loop->is_tail ? 1 : gen->lanes), true, &loop->done);
    if (!sly_is_reachable(gen))
        return;
    const sly_value **const before = sly_copy_slots(gen, &gen->now.path);
    if (loop->is_tail)
        sly_keep_first_lanes(gen, left);
    sly_value *const turns = sly_copy_value(gen, sly_operate(gen, SLY_OP_ADD, first, sly_lane_numbers(gen)));
    turns->limits = loop->turns;
    *loop->totals.counter = turns;
    const int serial = gen->serial;
    sly_run_gang_body(gen, loop->loop->body, &serial);
    if (sly_has_edges_since(gen, serial) || !sly_is_reachable(gen))
        sly_give_up(gen, "a jump leaves a sley_for");
    for (int k = 0; k < loop->totals.locals.count; k++) {
        const sly_local *const total = loop->totals.locals.items[k];
        *sly_slot_of(gen, total) =
            sly_select(gen, gen->now.path.mask, *sly_slot_of(gen, total), before[total->first_slot]);
    }
    gen->now.path.mask = full;
    *loop->totals.counter = sly_operate_with(gen, SLY_OP_ADD, first, gen->lanes);
}

/* Leaves each total with `lanes_after` lanes. */
static void run_gangs(sly_generator *gen, sharing *loop, int lanes, int lanes_after)
{
    const sly_gang outside = sly_begin_gang(gen, lanes, loop->is_tail ? 0 : 1);
    gen->reduced = &loop->totals.locals;
    sly_repeat(gen, run_gang, loop, (double)SLY_USUAL_TURNS / lanes);
    sly_place_label(gen, &loop->done, NULL);
    gen->reduced = NULL;
    for (int k = 0; k < loop->totals.locals.count; k++) {
        const sly_value **const total = sly_slot_of(gen, loop->totals.locals.items[k]);
        *total = fold_lanes(gen, loop, k, *total, lanes_after);
    }
    sly_end_gang(gen, &outside);
}

static void run_in_lanes(sly_generator *gen, sharing *loop)
{
    sly_start_partial_totals(gen, &loop->totals);
    if (!gen->schedule.has_scalar_tail) {
        run_gangs(gen, loop, gen->schedule.lanes, gen->schedule.tail_lanes);
        loop->is_tail = true;
    }
    run_gangs(gen, loop, gen->schedule.tail_lanes, 1);
    for (int k = 0; k < loop->totals.locals.count; k++) {
        const sly_local *const total = loop->totals.locals.items[k];
        *sly_slot_of(gen, total) =
            sly_combine_totals(gen, &loop->totals, k, sly_total_before(&loop->totals, k), *sly_slot_of(gen, total));
    }
    gen->now.tally.features |= SLY_HAS_SHARED_LOOP;
}

bool sly_share_loop(sly_generator *gen, const sly_stmt *loop)
{
    sharing shared = {.loop = loop};
    if (!sly_find_loop_totals(gen, &shared.totals, loop->parallel))
        return false;
    const sly_value *const first = *shared.totals.counter, *const end = *shared.totals.end;
    shared.turns = (sly_limits){first->limits.low, sly_max(first->limits.low, end->limits.high)};
    const sly_value *const count = sly_operate(gen, SLY_OP_SUBTRACT, end, first);
    const sly_value *const is_short = sly_operate_with(gen, SLY_OP_LESS, count, gen->schedule.fewest_turns);
    if (sly_is_known_as(is_short, 1))
        return false;
    if (count->limits.high > SLY_SHORT_AXIS)
        gen->now.tally.features |= SLY_HAS_LONG_LOOP;

    const char in_order = 0, finished = 0;
    const double weight = gen->weight;
    sly_branch(gen, is_short, true, &in_order);
    run_in_lanes(gen, &shared);
    if (!gen->schedule.has_scalar_tail)
        sly_jump(gen, &finished);
    sly_place_label(gen, &in_order, NULL);
    gen->weight = 0;
    if (sly_is_reachable(gen))
        sly_run_loop_in_order(gen, loop, 1);
    gen->weight = weight;
    sly_place_label(gen, &finished, NULL);
    return true;
}
