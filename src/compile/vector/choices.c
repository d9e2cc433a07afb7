/* An index that is one of a few linear ones, as in an upwind scheme or at a clamped border, keeps its alternatives
 * through arithmetic. A load is then a masked one for each, which is much quicker than a gather. */
#include "compile/vector/generator.h"

enum { MOST_ALTERNATIVES = 4 };

static int count_alternatives(const sly_value *value)
{
    if (value->choice)
        return count_alternatives(value->choice->yes) + count_alternatives(value->choice->no);
    return value->shape <= SLY_LINEAR && !value->local ? 1 : MOST_ALTERNATIVES;
}

const sly_value *sly_with_choice(sly_generator *gen, const sly_value *value, const sly_value *truth,
                                 const sly_value *yes, const sly_value *no)
{
    const bool is_kept = truth && truth->shape == SLY_MASK && value->shape > SLY_LINEAR && !value->type.is_real &&
                         value->type.size >= 4 && count_alternatives(yes) + count_alternatives(no) <= MOST_ALTERNATIVES;
    if (!is_kept && !value->choice)
        return value;
    sly_value *const copy = sly_copy_value(gen, value);
    sly_choice_of *const choice = is_kept ? SLY_NEW(gen->arena, sly_choice_of) : NULL;
    if (choice)
        *choice = (sly_choice_of){truth, yes, no};
    copy->choice = choice;
    return copy;
}

const sly_value *sly_truth_to_follow(const sly_value *a, const sly_value *b)
{
    const bool are_simple = (a->choice || a->shape <= SLY_LINEAR) && (b->choice || b->shape <= SLY_LINEAR);
    if (!are_simple || a->local || b->local || (!a->choice && !b->choice))
        return NULL;
    return (a->choice ? a : b)->choice->truth;
}

const sly_value *sly_alternative(const sly_value *value, const sly_value *truth, bool when)
{
    if (!value->choice || !sly_are_same_values(value->choice->truth, truth))
        return value;
    return when ? value->choice->yes : value->choice->no;
}
