#include "runtime/sequence/formula_ranges.h"

#include "base/util.h"

typedef sly_linear_range range;

static const sley_index largest = (sley_index)1 << 60;
static const range unknown;

static bool add_product(sley_index *sum, sley_index a, sley_index b)
{
    sley_index product;
    return !__builtin_mul_overflow(a, b, &product) && !__builtin_add_overflow(*sum, product, sum) && *sum >= -largest &&
           *sum <= largest;
}

range sly_flatten_range(const sly_formula_ranges *box, const range *given, int first_axis)
{
    range flat = *given;
    for (int axis = first_axis; flat.is_known && axis < box->extent.rank; axis++) {
        flat.is_known = add_product(flat.steps[axis] < 0 ? &flat.lowest : &flat.highest, flat.steps[axis],
                                    box->extent.size[axis] - 1);
        flat.steps[axis] = 0;
    }
    return flat.is_known ? flat : unknown;
}

static range flattened(const sly_formula_ranges *box, const range *given)
{
    return sly_flatten_range(box, given, 0);
}

range sly_add_ranges(const sly_formula_ranges *box, const range *a, sley_index factor, const range *b)
{
    range sum = *a;
    bool fits = a->is_known && b->is_known && add_product(&sum.lowest, factor, factor < 0 ? b->highest : b->lowest) &&
                add_product(&sum.highest, factor, factor < 0 ? b->lowest : b->highest);
    for (int axis = 0; fits && axis < box->extent.rank; axis++)
        fits = add_product(&sum.steps[axis], factor, b->steps[axis]);
    return fits && flattened(box, &sum).is_known ? sum : unknown;
}

static bool is_constant(const sly_formula_ranges *box, const range *given)
{
    const range flat = flattened(box, given);
    return flat.is_known && flat.lowest == flat.highest;
}

/* For a result that has lost the steps of this operand. */
static range flatten_operand(sly_formula_ranges *box, const range *given)
{
    box->depends_on_rows |= given->is_known && given->steps[0] != 0;
    return flattened(box, given);
}

/* Steps that the two share are kept. */
static range either(sly_formula_ranges *box, range a, range b)
{
    int shared = 0;
    while (shared < box->extent.rank && a.steps[shared] == b.steps[shared])
        shared++;
    box->depends_on_rows |= shared == 0;
    a = sly_flatten_range(box, &a, shared);
    b = sly_flatten_range(box, &b, shared);
    a.lowest = sly_min(a.lowest, b.lowest);
    a.highest = sly_max(a.highest, b.highest);
    return a.is_known && b.is_known ? a : unknown;
}

static range multiply(sly_formula_ranges *box, const range *a, const range *b)
{
    const range zero = sly_fixed_range(0, 0);
    if (is_constant(box, b))
        return sly_add_ranges(box, &zero, b->lowest, a);
    if (is_constant(box, a))
        return sly_add_ranges(box, &zero, a->lowest, b);
    const range left = flatten_operand(box, a), right = flatten_operand(box, b);
    if (!left.is_known)
        return unknown;
    return either(box, sly_add_ranges(box, &zero, left.lowest, &right),
                  sly_add_ranges(box, &zero, left.highest, &right));
}

static range divide(sly_formula_ranges *box, const range *a, const range *b)
{
    const range flat = flatten_operand(box, a);
    if (!flat.is_known || !is_constant(box, b) || b->lowest <= 0)
        return unknown;
    return sly_fixed_range(flat.lowest / b->lowest, flat.highest / b->lowest);
}

/* A dividend that stays within one period keeps its steps. */
static range take_remainder(sly_formula_ranges *box, const range *a, sley_index divisor)
{
    const range flat = flattened(box, a), period = sly_fixed_range(divisor, divisor);
    if (!flat.is_known || divisor <= 0)
        return unknown;
    if (flat.lowest / divisor == flat.highest / divisor)
        return sly_add_ranges(box, a, -(flat.lowest / divisor), &period);
    (void)flatten_operand(box, a);
    return sly_fixed_range(flat.lowest < 0 ? 1 - divisor : 0, divisor - 1);
}

static range mask(sly_formula_ranges *box, const range *a, const range *b)
{
    if (!is_constant(box, b) || b->lowest < 0)
        return unknown;
    const range flat = flattened(box, a);
    if (flat.is_known && flat.lowest >= 0 && sly_is_power_of_two(b->lowest + 1))
        return take_remainder(box, a, b->lowest + 1);
    (void)flatten_operand(box, a);
    return sly_fixed_range(0, b->lowest);
}

static range compare(sly_formula_ranges *box, sly_formula_kind kind, const range *a, const range *b)
{
    const range difference = sly_add_ranges(box, a, -1, b), flat = flattened(box, &difference);
    const bool is_less = kind == SLY_FORMULA_LESS;
    if (flat.is_known && (is_less ? flat.highest < 0 : flat.lowest == 0 && flat.highest == 0))
        return sly_fixed_range(1, 1);
    if (flat.is_known && (is_less ? flat.lowest >= 0 : flat.lowest > 0 || flat.highest < 0))
        return sly_fixed_range(0, 0);
    (void)flatten_operand(box, &difference);
    return sly_fixed_range(0, 1);
}

static range choose(sly_formula_ranges *box, const range *condition, const range *yes, const range *no)
{
    const range is_zero = compare(box, SLY_FORMULA_EQUAL, condition, &box->ranges[SLY_ZERO]);
    if (is_zero.lowest == is_zero.highest)
        return is_zero.lowest ? *no : *yes;
    return yes->is_known && no->is_known ? either(box, *yes, *no) : unknown;
}

static range bound_term(const sly_formula_ranges *box, const sly_term *term, sley_index first_row)
{
    const sly_argument *const argument = &box->launch->arguments[term->parameter];
    if (term->unknown != SLY_OF_INDEX) {
        const sley_index value =
            term->unknown == SLY_OF_SIZE ? argument->size[term->axis] : sly_read_term(term, argument->value);
        return sly_fixed_range(value, value);
    }
    const sley_index first = box->launch->origin[term->axis] + (term->axis == 0 ? first_row : 0);
    range index = sly_fixed_range(first, first);
    index.steps[term->axis] = 1;
    return index;
}

static range bound_formula(sly_formula_ranges *box, const sly_formula *formula, sley_index first_row)
{
    const range *const a = &box->ranges[formula->operands[0]], *const b = &box->ranges[formula->operands[1]];
    switch (formula->kind) {
    case SLY_FORMULA_CONSTANT:
        return sly_fixed_range(formula->constant, formula->constant);
    case SLY_FORMULA_TERM:
        return bound_term(box, &formula->term, first_row);
    case SLY_FORMULA_CONVERT:
        return *a;
    case SLY_FORMULA_ADD:
        return sly_add_ranges(box, a, 1, b);
    case SLY_FORMULA_SUBTRACT:
        return sly_add_ranges(box, a, -1, b);
    case SLY_FORMULA_MULTIPLY:
        return multiply(box, a, b);
    case SLY_FORMULA_DIVIDE:
        return divide(box, a, b);
    case SLY_FORMULA_REMAINDER:
        return is_constant(box, b) ? take_remainder(box, a, b->lowest) : unknown;
    case SLY_FORMULA_BIT_AND:
        return mask(box, a, b);
    case SLY_FORMULA_LESS:
    case SLY_FORMULA_EQUAL:
        return compare(box, formula->kind, a, b);
    case SLY_FORMULA_BETWEEN:
        return a->is_known && b->is_known ? either(box, *a, *b) : unknown;
    case SLY_FORMULA_CHOICE:
        return choose(box, a, b, &box->ranges[formula->operands[2]]);
    default:
        return unknown;
    }
}

static bool fits_type(const sly_formula_ranges *box, const range *given, const sly_formula *formula)
{
    const range flat = flattened(box, given);
    const int bits = 8 * formula->bytes - formula->is_signed;
    const sley_index end = bits < 60 ? (sley_index)1 << bits : largest;
    return flat.is_known && flat.lowest >= (formula->is_signed ? -end : 0) && flat.highest < end;
}

void sly_bound_formulas(sly_formula_ranges *found, const sly_may_accesses *may, sly_range rows)
{
    found->extent.rank = found->launch->kernel->rank;
    memcpy(found->extent.size, found->launch->size, (size_t)found->extent.rank * sizeof(sley_index));
    found->extent.size[0] = rows.end - rows.begin;
    found->depends_on_rows = false;
    for (int k = 0; k < may->formula_count; k++) {
        const range bound = bound_formula(found, &may->formulas[k], rows.begin);
        const bool fits = fits_type(found, &bound, &may->formulas[k]);
        found->depends_on_rows |= !fits && bound.is_known && bound.steps[0] != 0;
        found->ranges[k] = fits ? bound : unknown;
    }
}
