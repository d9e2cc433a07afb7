/* The variables of a sley_for's reductions, when parts of the loop each have a total of their own. */
#include "compile/vector/generator.h"

static bool has_value_in_register(const sly_generator *gen, const sly_local *local)
{
    return local->storage == SLY_IN_REGISTERS && *sly_slot_of(gen, local);
}

bool sly_find_loop_totals(sly_generator *gen, sly_loop_totals *found, const sly_parallel_loop *loop)
{
    sly_local *const *const locals = gen->frame->locals;
    const sly_local *const counter = locals[loop->counter->number], *const end = locals[loop->end->number];
    bool is_plain = has_value_in_register(gen, counter) && has_value_in_register(gen, end);
    *found = (sly_loop_totals){loop, sly_slot_of(gen, counter), .end = sly_slot_of(gen, end)};
    for (int k = 0; k < loop->reductions.count; k++) {
        sly_local *const total = locals[((const sly_loop_reduction *)loop->reductions.items[k])->object->number];
        is_plain &= has_value_in_register(gen, total) && (gen->variant->may_reorder || !sly_is_floating(total->type));
        sly_add_item(gen->arena, &found->locals, total);
    }
    found->before = sly_copy_slots(gen, &gen->now.path);
    return is_plain;
}

static sly_reduction_kind kind_of(const sly_loop_totals *totals, int k)
{
    return ((const sly_loop_reduction *)totals->loop->reductions.items[k])->kind;
}

const sly_value *sly_total_before(const sly_loop_totals *totals, int k)
{
    return totals->before[((const sly_local *)totals->locals.items[k])->first_slot];
}

/* Each part goes on from the variable's value, unless that would add it to a sum several times. */
void sly_start_partial_totals(sly_generator *gen, const sly_loop_totals *totals)
{
    for (int k = 0; k < totals->locals.count; k++) {
        const sly_value **const total = sly_slot_of(gen, totals->locals.items[k]);
        const sly_number type = (*total)->type;
        if (kind_of(totals, k) == SLY_SUM)
            *total = type.is_real ? sly_known_real(gen, type, -0.0) : sly_known(gen, type, 0);
        if (type.is_real)
            gen->now.tally.features |= type.size == 4 ? SLY_HAS_FLOAT_TOTAL : SLY_HAS_DOUBLE_TOTAL;
    }
}

static const sly_value *is_nan(sly_generator *gen, const sly_value *real)
{
    return sly_compare(gen, SLY_OP_UNEQUAL, real, real);
}

/* NaN wins a minimum or a maximum, as in a kernel's own reductions. But if the variable was NaN before the loop, a part
 * that still has NaN has only found nothing to replace it. */
const sly_value *sly_combine_totals(sly_generator *gen, const sly_loop_totals *totals, int k, const sly_value *a,
                                    const sly_value *b)
{
    const sly_reduction_kind kind = kind_of(totals, k);
    if (kind == SLY_SUM)
        return sly_operate(gen, SLY_OP_ADD, a, b);
    const sly_value *const best =
        sly_select(gen, sly_compare(gen, kind == SLY_MINIMUM ? SLY_OP_LESS : SLY_OP_GREATER, b, a), b, a);
    if (!b->type.is_real)
        return best;
    const sly_value *const preferring_number = sly_select(gen, is_nan(gen, a), b, best);
    const sly_value *const preferring_nan = sly_select(gen, is_nan(gen, b), b, best);
    return sly_select(gen, is_nan(gen, sly_total_before(totals, k)), preferring_number, preferring_nan);
}
