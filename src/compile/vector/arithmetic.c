/* C's arithmetic on values. The result has the simplest shape, and the narrowest lanes, that hold it. */
#include "compile/vector/generator.h"

/* A pattern's numbers stay well within an int. */
enum { LARGEST_IN_PATTERN = 1 << 29 };

static bool divides(sly_operation operation)
{
    return operation == SLY_OP_DIVIDE || operation == SLY_OP_REMAINDER;
}

static bool shifts(sly_operation operation)
{
    return operation == SLY_OP_SHIFT_LEFT || operation == SLY_OP_SHIFT_RIGHT;
}

static bool is_bitwise(sly_operation operation)
{
    return operation == SLY_OP_BIT_AND || operation == SLY_OP_BIT_OR || operation == SLY_OP_BIT_XOR;
}

static const char *infix(sly_generator *gen, const char *left, sly_operation operation, const char *right)
{
    return SLY_TEXT(gen, "%s %s %s", left, sly_operations[operation].text, right);
}

static const sly_value *plus_constant(sly_generator *gen, const sly_value *uniform, int64_t constant, sly_limits limits)
{
    sly_value *const sum = sly_new_value(gen, SLY_UNIFORM, uniform->type, limits);
    sum->variable = uniform->variable;
    sum->constant = (int64_t)((uint64_t)uniform->constant + (uint64_t)constant);
    return sum;
}

/* A long's constant term is kept apart, so that a stencil's points in one row have one variable for their addresses. */
static const sly_value *on_scalars(sly_generator *gen, sly_operation operation, const sly_value *a, const sly_value *b,
                                   sly_limits limits)
{
    const bool is_long = a->type.size == 8 && !a->type.is_real && a->shape == SLY_UNIFORM;
    const bool adds = operation == SLY_OP_ADD || operation == SLY_OP_SUBTRACT;
    const bool scales = operation == SLY_OP_MULTIPLY && b->shape == SLY_KNOWN;
    if (is_long && operation == SLY_OP_ADD && b->shape == SLY_KNOWN)
        return plus_constant(gen, a, b->constant, limits);
    if (is_long &&
        ((scales && a->constant != 0) || (adds && b->shape == SLY_UNIFORM && (a->constant | b->constant) != 0))) {
        const sly_limits any = sly_limits_of(a->type);
        int64_t constant;
        (void)sly_fold_integers(&constant, operation, a->type, a->constant, b->constant);
        a = plus_constant(gen, a, (int64_t)(0 - (uint64_t)a->constant), any);
        b = scales ? b : plus_constant(gen, b, (int64_t)(0 - (uint64_t)b->constant), any);
        return plus_constant(gen, on_scalars(gen, operation, a, b, any), constant, limits);
    }
    if (divides(operation) && !a->type.is_real)
        sly_require_lanes(gen);
    return sly_pure_uniform(gen, a->type, limits, infix(gen, sly_scalar(gen, a), operation, sly_scalar(gen, b)));
}

static const sly_value *on_registers(sly_generator *gen, const char *formula, const sly_value *a, const sly_value *b,
                                     sly_limits limits, int lane_size)
{
    const sly_value *const left = sly_in_lanes(gen, a, lane_size), *const right = sly_in_lanes(gen, b, lane_size);
    return sly_map(gen, sly_new_vector(gen, SLY_VARYING, a->type, limits, lane_size), formula, left, right, NULL);
}

static int64_t pattern_at(const sly_value *value, int lane)
{
    return value->shape == SLY_LINEAR ? value->pattern[lane] : 0;
}

static const sly_value *base_of(sly_generator *gen, const sly_value *value)
{
    return value->shape == SLY_LINEAR ? value->base : sly_as_number(gen, value, SLY_I64);
}

/* The exact result, for operands that are uniform or linear. NULL if it is not linear. */
static const sly_value *on_linear(sly_generator *gen, sly_operation operation, const sly_value *a, const sly_value *b,
                                  sly_number type, sly_limits limits)
{
    const bool scales = operation == SLY_OP_MULTIPLY && b->shape == SLY_KNOWN;
    if (a->shape > SLY_LINEAR || b->shape > SLY_LINEAR ||
        (!scales && operation != SLY_OP_ADD && operation != SLY_OP_SUBTRACT))
        return NULL;
    int64_t *const pattern = SLY_NEW_ARRAY(gen->arena, int64_t, gen->lanes);
    for (int lane = 0; lane < gen->lanes; lane++) {
        (void)sly_fold_integers(&pattern[lane], operation, SLY_I64, pattern_at(a, lane),
                                scales ? b->constant : pattern_at(b, lane));
        if (pattern[lane] < -LARGEST_IN_PATTERN || pattern[lane] > LARGEST_IN_PATTERN)
            return NULL;
    }
    const sly_value *const left = base_of(gen, a), *const right = base_of(gen, b);
    return sly_linear(gen, type, limits, sly_operate(gen, operation, left, right), pattern);
}

static const sly_value *congruent_result(sly_generator *gen, sly_operation operation, const sly_value *a,
                                         const sly_value *b)
{
    if (a->type.size < 4)
        return NULL;
    return on_linear(gen, operation, a->congruent ? a->congruent : a, b->congruent ? b->congruent : b, SLY_I64,
                     sly_limits_of(SLY_I64));
}

/* The low bits of these results depend only on the operands' low bits. No processor multiplies bytes. */
static const sly_value *on_low_bits(sly_generator *gen, sly_operation operation, const sly_value *a, const sly_value *b,
                                    sly_limits limits)
{
    int size = (int)sly_max(sly_lane_size_for(limits), operation == SLY_OP_MULTIPLY ? 2 : 1);
    size = (int)sly_max(size, gen->schedule.least_lane_size);
    if (a->shape >= SLY_VARYING)
        size = (int)sly_max(size, a->lane_size);
    if (b->shape >= SLY_VARYING)
        size = (int)sly_max(size, b->lane_size);
    size = (int)sly_min(size, a->type.size);
    if (operation == SLY_OP_MULTIPLY && size == 8 && !(b->shape == SLY_KNOWN && sly_is_power_of_two(b->constant)))
        sly_add_cost(gen, 5 * sly_register_count(gen, size));
    sly_value *const result =
        sly_copy_value(gen, on_registers(gen, infix(gen, "$0", operation, "$1"), a, b, limits, size));
    result->congruent = congruent_result(gen, operation, a, b);
    return result;
}

static const sly_value *shift(sly_generator *gen, sly_operation operation, const sly_value *a, const sly_value *b,
                              sly_limits limits)
{
    const bool is_huge = !a->type.is_signed && a->limits.low < 0;
    int size = (int)sly_max(sly_max(sly_lane_size_of(a), 2), gen->schedule.least_lane_size);
    if (operation == SLY_OP_SHIFT_LEFT || b->shape != SLY_KNOWN || b->constant >= 8 * size || is_huge)
        size = a->type.size;
    const bool extends = operation == SLY_OP_SHIFT_RIGHT && a->type.is_signed && a->limits.low < 0;
    const char *const type = SLY_TEXT(gen, "(%s%dv)", extends ? "i" : "u", 8 * size);
    const char *const count = sly_is_uniform(b) ? SLY_TEXT(gen, "(int)(%s & %d)", sly_scalar(gen, b), 8 * size - 1)
                                                : SLY_TEXT(gen, "%s($1 & %d)", type, 8 * size - 1);
    const char *const formula = infix(gen, SLY_TEXT(gen, "%s$0", type), operation, count);
    return on_registers(gen, formula, a, sly_is_uniform(b) ? sly_known(gen, a->type, 0) : b, limits, size);
}

/* A double has room to divide ints exactly, and it can't trap in an inactive lane. */
static const sly_value *divide_as_doubles(sly_generator *gen, sly_operation operation, const sly_value *a,
                                          const sly_value *b, sly_limits limits)
{
    const sly_value *const left = sly_as_number(gen, a, SLY_I32), *const right = sly_as_number(gen, b, SLY_I32);
    const sly_value *const dividend = sly_as_number(gen, left, SLY_F64), *const divisor =
                                                                             sly_as_number(gen, right, SLY_F64);
    const sly_value *whole = sly_as_number(gen, sly_operate(gen, SLY_OP_DIVIDE, dividend, divisor), SLY_I32);
    if (operation == SLY_OP_REMAINDER)
        whole = sly_operate(gen, SLY_OP_SUBTRACT, left, sly_operate(gen, SLY_OP_MULTIPLY, whole, right));
    sly_value *const result = sly_copy_value(gen, whole);
    result->type = a->type;
    result->limits = (sly_limits){sly_max(limits.low, INT32_MIN), sly_min(limits.high, INT32_MAX)};
    return result;
}

static const sly_value *divide(sly_generator *gen, sly_operation operation, const sly_value *a, const sly_value *b,
                               sly_limits limits)
{
    const sly_limits both = sly_either(a->limits, b->limits);
    const bool is_huge = !a->type.is_signed && both.low < 0;
    const int size = (int)sly_max(sly_lane_size_for(both), 2);
    if (b->shape == SLY_KNOWN && b->constant > 0 && size <= 4 && !is_huge) {
        const char *const type = SLY_TEXT(gen, "%s%d", both.low < 0 ? "i" : "u", 8 * size);
        sly_add_cost(gen, 5 * sly_register_count(gen, size));
        return on_registers(
            gen, infix(gen, SLY_TEXT(gen, "(%sv)$0", type), operation, SLY_TEXT(gen, "(%s)%jd", type, b->constant)), a,
            b, limits, size);
    }
    if (!is_huge && sly_lies_within(both, sly_limits_of(SLY_I32)) && (a->type.size == 4 || a->limits.low > INT32_MIN))
        return divide_as_doubles(gen, operation, a, b, limits);
    sly_add_note(gen, "a division of wide integers is done lane by lane");
    const char *const dividend = sly_one_lane(gen, a), *const divisor = sly_one_lane(gen, b);
    sly_value *const result =
        sly_copy_value(gen, sly_by_lane(gen, a->type, infix(gen, dividend, operation, divisor), 2));
    result->limits = limits;
    return result;
}

/* With a constant second operand: an equal but simpler result, or NULL. */
static const sly_value *simplify(sly_generator *gen, sly_operation operation, const sly_value *a, int64_t b)
{
    const bool is_natural = !a->type.is_signed || a->limits.low >= 0;
    if (b == 0 && (operation == SLY_OP_MULTIPLY || operation == SLY_OP_BIT_AND))
        return sly_known(gen, a->type, 0);
    if (b == (operation == SLY_OP_MULTIPLY || operation == SLY_OP_DIVIDE) && operation != SLY_OP_REMAINDER)
        return a;
    if (operation == SLY_OP_SUBTRACT && (a->type.size == 8 || a->type.is_signed) && b > INT32_MIN)
        return sly_operate_with(gen, SLY_OP_ADD, a, -b);
    if (operation == SLY_OP_SHIFT_LEFT && b > 0 && b < 8 * a->type.size - 1 && !a->type.is_signed)
        return sly_operate_with(gen, SLY_OP_MULTIPLY, a, (int64_t)1 << b);
    if (operation == SLY_OP_DIVIDE && is_natural && sly_is_power_of_two(b))
        return sly_operate_with(gen, SLY_OP_SHIFT_RIGHT, a, sly_log2(b));
    if (operation == SLY_OP_REMAINDER && is_natural && sly_is_power_of_two(b))
        return sly_operate_with(gen, SLY_OP_BIT_AND, a, b - 1);
    return NULL;
}

static const sly_value *on_integers(sly_generator *gen, sly_operation operation, const sly_value *a, const sly_value *b)
{
    int64_t folded;
    if (a->shape == SLY_KNOWN && b->shape == SLY_KNOWN &&
        sly_fold_integers(&folded, operation, a->type, a->constant, b->constant))
        return sly_known(gen, a->type, folded);
    const bool commutes = operation == SLY_OP_ADD || operation == SLY_OP_MULTIPLY || is_bitwise(operation);
    if (a->shape == SLY_KNOWN && commutes)
        return on_integers(gen, operation, b, a);
    const sly_value *simple = b->shape == SLY_KNOWN ? simplify(gen, operation, a, b->constant) : NULL;
    if (simple)
        return simple;

    sly_limits limits;
    const bool is_exact = sly_limits_of_result(&limits, operation, a, b);
    if (operation == SLY_OP_SHIFT_LEFT && b->shape == SLY_KNOWN && is_exact && b->constant < 8 * a->type.size - 1)
        return sly_operate_with(gen, SLY_OP_MULTIPLY, a, (int64_t)1 << b->constant);
    if (sly_is_uniform(a) && sly_is_uniform(b))
        return on_scalars(gen, operation, a, b, limits);
    if (is_bitwise(operation) && sly_is_truth_value(a) && sly_is_truth_value(b))
        return sly_as_number(gen, sly_logic(gen, operation, a, b), a->type);
    if (shifts(operation))
        return shift(gen, operation, a, b, limits);
    if (divides(operation))
        return divide(gen, operation, a, b, limits);

    /* C lets no signed result wrap, and a long wraps as its base does. */
    if (is_exact || a->type.is_signed || a->type.size == 8)
        simple = on_linear(gen, operation, a, b, a->type, limits);
    return simple ? simple : on_low_bits(gen, operation, a, b, limits);
}

static const sly_value *on_alternatives(sly_generator *gen, sly_operation operation, const sly_value *a,
                                        const sly_value *b)
{
    const sly_value *const result = on_integers(gen, operation, a, b), *const truth = sly_truth_to_follow(a, b);
    if (!truth || (operation != SLY_OP_ADD && operation != SLY_OP_SUBTRACT && operation != SLY_OP_MULTIPLY))
        return result;
    const sly_value *const yes =
        sly_operate(gen, operation, sly_alternative(a, truth, true), sly_alternative(b, truth, true));
    const sly_value *const no =
        sly_operate(gen, operation, sly_alternative(a, truth, false), sly_alternative(b, truth, false));
    return sly_with_choice(gen, result, truth, yes, no);
}

const sly_value *sly_operate(sly_generator *gen, sly_operation operation, const sly_value *a, const sly_value *b)
{
    if (sly_compares(operation))
        return sly_compare(gen, operation, a, b);
    sly_need_address(gen, a);
    sly_need_address(gen, b);
    if (!a->type.is_real)
        return on_alternatives(gen, operation, a, b);
    if (sly_is_uniform(a) && sly_is_uniform(b))
        return on_scalars(gen, operation, a, b, sly_limits_of(a->type));
    return on_registers(gen, infix(gen, "$0", operation, "$1"), a, b, sly_limits_of(a->type), a->type.size);
}

const sly_value *sly_operate_with(sly_generator *gen, sly_operation operation, const sly_value *a, int64_t constant)
{
    return sly_operate(gen, operation, a, sly_known(gen, a->type, constant));
}

const sly_value *sly_negate(sly_generator *gen, const sly_value *value)
{
    if (!value->type.is_real)
        return sly_operate(gen, SLY_OP_SUBTRACT, sly_known(gen, value->type, 0), value);
    if (sly_is_uniform(value))
        return sly_new_uniform(gen, value->type, value->limits, SLY_TEXT(gen, "-%s", sly_scalar(gen, value)));
    return sly_map(gen, sly_new_vector(gen, SLY_VARYING, value->type, value->limits, value->lane_size), "-$0", value,
                   NULL, NULL);
}
