/* Comparisons, and what is done with their results. */
#include "compile/vector/generator.h"

static const sly_limits truth_limits = {0, 1};

static sly_value *new_mask(sly_generator *gen, int lane_size)
{
    return sly_new_vector(gen, SLY_MASK, SLY_I32, truth_limits, lane_size);
}

static sly_operation mirrored(sly_operation comparison)
{
    static const sly_operation mirrors[] = {[SLY_OP_LESS] = SLY_OP_GREATER,
                                            [SLY_OP_GREATER] = SLY_OP_LESS,
                                            [SLY_OP_LESS_OR_EQUAL] = SLY_OP_GREATER_OR_EQUAL,
                                            [SLY_OP_GREATER_OR_EQUAL] = SLY_OP_LESS_OR_EQUAL,
                                            [SLY_OP_EQUAL] = SLY_OP_EQUAL,
                                            [SLY_OP_UNEQUAL] = SLY_OP_UNEQUAL};
    return mirrors[comparison];
}

static sly_value *compare_in_lanes(sly_generator *gen, sly_operation operation, const sly_value *a, const sly_value *b,
                                   sly_number lanes)
{
    const char *const type = sly_type_name(lanes);
    const sly_value *const left = sly_in_lanes(gen, a, lanes.size), *const right = sly_in_lanes(gen, b, lanes.size);
    sly_value *const mask = new_mask(gen, lanes.size);
    sly_map(gen, mask, SLY_TEXT(gen, "(%sv)$0 %s (%sv)$1", type, sly_operations[operation].text, type), left, right,
            NULL);
    return mask;
}

/* The lanes in which two integers are ordered as they are in their type. Signed comparisons are the cheaper. */
static sly_number lanes_to_order(const sly_value *a, const sly_value *b)
{
    const sly_limits both = sly_either(a->limits, b->limits);
    if (!a->type.is_signed && both.low < 0)
        return SLY_UNSIGNED(8);
    const int size = (int)sly_max(sly_lane_size_for(both), sly_max(sly_lane_size_of(a), sly_lane_size_of(b)));
    return (sly_number){size, sly_lies_within(both, sly_limits_of((sly_number){size, true, false})), false};
}

/* A linear long is compared in lanes of ints: its pattern, with how far the other is from its base. */
static sly_value *compare_linear(sly_generator *gen, sly_operation operation, const sly_value *linear,
                                 const sly_value *uniform)
{
    const sly_value *const distance =
        sly_new_uniform(gen, SLY_I32, sly_limits_of(SLY_I32),
                        SLY_TEXT(gen, "distance(%s, %s)", sly_scalar(gen, linear->base), sly_scalar(gen, uniform)));
    const sly_value *const pattern =
        sly_linear(gen, SLY_I32, sly_limits_of(SLY_I32), sly_known(gen, SLY_I64, 0), linear->pattern);
    return compare_in_lanes(gen, operation, pattern, distance, SLY_I32);
}

static sly_limits extremes_of(const sly_generator *gen, const int64_t *pattern)
{
    sly_limits extremes = {pattern[0], pattern[0]};
    for (int lane = 1; lane < gen->lanes; lane++)
        extremes = sly_either(extremes, (sly_limits){pattern[lane], pattern[lane]});
    return extremes;
}

static sly_value *compare_values(sly_generator *gen, sly_operation operation, const sly_value *a, const sly_value *b)
{
    if (sly_is_uniform(a) && sly_is_uniform(b))
        return sly_new_uniform(
            gen, SLY_I32, truth_limits,
            SLY_TEXT(gen, "%s %s %s", sly_scalar(gen, a), sly_operations[operation].text, sly_scalar(gen, b)));
    if (a->type.is_real)
        return compare_in_lanes(gen, operation, a, b, a->type);
    sly_number lanes = lanes_to_order(a, b);
    if (a->shape == SLY_LINEAR && sly_is_uniform(b) && lanes.size == 8 && a->type.is_signed)
        return compare_linear(gen, operation, a, b);
    if (a->shape <= SLY_LINEAR && b->shape <= SLY_LINEAR && lanes.size < 4)
        lanes = SLY_I32; /* which is what most of the lanes that it will mask are */
    return compare_in_lanes(gen, operation, a, b, lanes);
}

const sly_value *sly_compare(sly_generator *gen, sly_operation operation, const sly_value *a, const sly_value *b)
{
    sly_need_address(gen, a);
    sly_need_address(gen, b);
    const int decision = a->type.is_real ? -1 : sly_decide_comparison(operation, a, b);
    if (decision >= 0)
        return sly_known(gen, SLY_I32, decision);
    if (sly_is_uniform(a) && !sly_is_uniform(b))
        return sly_compare(gen, mirrored(operation), b, a);
    if (a->shape == SLY_MASK && sly_is_known_as(b, 0) && (operation == SLY_OP_UNEQUAL || operation == SLY_OP_EQUAL))
        return operation == SLY_OP_EQUAL ? sly_not(gen, a) : sly_as_number(gen, a, SLY_I32);
    sly_value *const truth = compare_values(gen, operation, a, b);
    truth->comparison = operation;
    truth->left = a;
    truth->right = b;
    return truth;
}

const sly_value *sly_test_lanes(sly_generator *gen, const sly_value *truth, bool in_all)
{
    const sly_operation operation = truth->comparison;
    if (operation < SLY_OP_LESS || operation > SLY_OP_GREATER_OR_EQUAL || truth->left->shape != SLY_LINEAR ||
        !sly_is_uniform(truth->right) || !truth->left->type.is_signed)
        return NULL;
    const sly_limits extremes = extremes_of(gen, truth->left->pattern);
    const bool is_below = operation == SLY_OP_LESS || operation == SLY_OP_LESS_OR_EQUAL;
    const sly_value *const deciding =
        sly_operate_with(gen, SLY_OP_ADD, truth->left->base, is_below == in_all ? extremes.high : extremes.low);
    return sly_compare(gen, operation, deciding, sly_as_number(gen, truth->right, SLY_I64));
}

const sly_value *sly_truth(sly_generator *gen, const sly_value *value)
{
    if (value->shape == SLY_MASK || (sly_is_uniform(value) && sly_is_truth_value(value)))
        return sly_as_number(gen, value, SLY_I32);
    return sly_compare(gen, SLY_OP_UNEQUAL, value, sly_known(gen, value->type, 0));
}

const sly_value *sly_not(sly_generator *gen, const sly_value *truth)
{
    truth = sly_truth(gen, truth);
    if (sly_is_uniform(truth))
        return sly_operate_with(gen, SLY_OP_BIT_XOR, truth, 1);
    return sly_map(gen, new_mask(gen, truth->lane_size), "~$0", truth, NULL, NULL);
}

/* The later mask's size is the more likely to suit what follows. */
const sly_value *sly_logic(sly_generator *gen, sly_operation operation, const sly_value *a, const sly_value *b)
{
    a = sly_truth(gen, a);
    b = sly_truth(gen, b);
    if (sly_is_uniform(a) && sly_is_uniform(b))
        return sly_operate(gen, operation, a, b);
    if (sly_is_uniform(b))
        return sly_logic(gen, operation, b, a);
    if (a->shape == SLY_KNOWN && operation == SLY_OP_BIT_XOR)
        return a->constant ? sly_not(gen, b) : b;
    if (a->shape == SLY_KNOWN)
        return a->constant == (operation == SLY_OP_BIT_AND) ? b : a;
    const char *const formula = SLY_TEXT(gen, "$0 %s $1", sly_operations[operation].text);
    return sly_map(gen, new_mask(gen, b->lane_size), formula, sly_as_mask(gen, a, b->lane_size), b, NULL);
}

/* Whether it is `a < b ? a : b` or the like, which is one instruction. Gives 1 for a minimum and -1 for a maximum. */
static int kind_of_extreme(const sly_value *truth, const sly_value *yes, const sly_value *no)
{
    const sly_operation operation = truth->comparison;
    const bool is_strict = operation == SLY_OP_LESS || operation == SLY_OP_GREATER;
    const bool is_loose = operation == SLY_OP_LESS_OR_EQUAL || operation == SLY_OP_GREATER_OR_EQUAL;
    if (!is_strict && (!is_loose || yes->type.is_real))
        return 0;
    const int sense = operation == SLY_OP_LESS || operation == SLY_OP_LESS_OR_EQUAL ? 1 : -1;
    if (sly_are_same_values(truth->left, yes) && sly_are_same_values(truth->right, no))
        return sense;
    return sly_are_same_values(truth->left, no) && sly_are_same_values(truth->right, yes) ? -sense : 0;
}

static sly_limits limits_of_choice(const sly_value *yes, const sly_value *no, int extreme)
{
    sly_limits limits = sly_either(yes->limits, no->limits);
    if (yes->type.is_real || (!yes->type.is_signed && limits.low < 0))
        return limits;
    if (extreme > 0)
        limits.high = sly_min(yes->limits.high, no->limits.high);
    if (extreme < 0)
        limits.low = sly_max(yes->limits.low, no->limits.low);
    return limits;
}

static const sly_value *select_in_lanes(sly_generator *gen, const sly_value *truth, const sly_value *yes,
                                        const sly_value *no)
{
    const int extreme = kind_of_extreme(truth, yes, no);
    sly_number lanes = yes->type.is_real ? yes->type : lanes_to_order(yes, no);
    if (!extreme && !yes->type.is_real && truth->shape == SLY_MASK)
        lanes.size = (int)sly_max(lanes.size, sly_min(truth->lane_size, yes->type.size));
    const sly_value *const first = sly_in_lanes(gen, yes, lanes.size), *const second =
                                                                           sly_in_lanes(gen, no, lanes.size);
    const sly_value *const result =
        sly_new_vector(gen, SLY_VARYING, yes->type, limits_of_choice(yes, no, extreme), lanes.size);
    if (extreme)
        return sly_map(gen, result, SLY_TEXT(gen, "%s_%s($0, $1)", extreme > 0 ? "min" : "max", sly_type_name(lanes)),
                       first, second, NULL);
    const bool has_zero = sly_is_known_as(yes, 0) || sly_is_known_as(no, 0); /* which the C compiler can simplify */
    return sly_map(gen, result, has_zero ? "merge($0, $1, $2)" : "select($0, $1, $2)",
                   sly_as_mask(gen, truth, lanes.size), first, second);
}

const sly_value *sly_select(sly_generator *gen, const sly_value *truth, const sly_value *yes, const sly_value *no)
{
    truth = sly_truth(gen, truth);
    if (truth->shape == SLY_KNOWN)
        return truth->constant ? yes : no;
    if (sly_are_same_values(yes, no))
        return yes;
    if (yes->shape == SLY_HANDLE)
        sly_give_up(gen, "it chooses between views");
    sly_need_address(gen, yes);
    sly_need_address(gen, no);
    if (sly_is_uniform(truth) && sly_is_uniform(yes) && sly_is_uniform(no))
        return sly_new_uniform(
            gen, yes->type, limits_of_choice(yes, no, kind_of_extreme(truth, yes, no)),
            SLY_TEXT(gen, "%s ? %s : %s", sly_scalar(gen, truth), sly_scalar(gen, yes), sly_scalar(gen, no)));
    if (!sly_is_truth_value(yes) || !sly_is_truth_value(no))
        return sly_with_choice(gen, select_in_lanes(gen, truth, yes, no), truth, yes, no);
    const sly_value *const taken = sly_logic(gen, SLY_OP_BIT_AND, truth, yes);
    const sly_value *const left = sly_logic(gen, SLY_OP_BIT_AND, sly_not(gen, truth), no);
    return sly_as_number(gen, sly_logic(gen, SLY_OP_BIT_OR, taken, left), yes->type);
}

const sly_value *sly_trimmed_mask(sly_generator *gen, const sly_value *truth, int lane_size)
{
    const sly_value *const mask = sly_as_mask(gen, truth, lane_size);
    if (gen->lanes * lane_size >= gen->variant->vector_bytes)
        return mask;
    int64_t ones[SLY_MOST_LANES];
    for (int lane = 0; lane < SLY_MOST_LANES; lane++)
        ones[lane] = -1;
    const char *const formula =
        SLY_TEXT(gen, "$0 & (u%dv){%s}", 8 * lane_size, sly_list_lanes(gen, ones, lane_size, 0));
    return sly_map(gen, new_mask(gen, lane_size), formula, mask, NULL, NULL);
}

const char *sly_any_lane(sly_generator *gen, const sly_value *truth)
{
    if (sly_is_uniform(truth))
        return sly_scalar(gen, truth);
    const sly_value *const mask = sly_trimmed_mask(gen, truth, truth->lane_size);
    const char *all = sly_register(gen, mask, 0);
    for (int k = 1; k < sly_register_count(gen, mask->lane_size); k++)
        all = SLY_TEXT(gen, "%s | %s", all, sly_register(gen, mask, k));
    sly_add_cost(gen, 1 + sly_register_count(gen, mask->lane_size));
    return SLY_TEXT(gen, "any(%s)", all);
}
