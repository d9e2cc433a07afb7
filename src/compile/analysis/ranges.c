#include "compile/analysis/ranges.h"

#include "base/util.h"

/* Ranges are followed only this far, so that their own arithmetic can't overflow. */
static const sley_index largest = (sley_index)1 << 30;

static bool is_small(sley_index number)
{
    return number >= -largest && number <= largest;
}

static sly_symbolic with_form(sly_symbolic a, const sly_affine *form, sley_index spread)
{
    bool fits = form && is_small(form->constant) && is_small(spread) && is_small(form->constant + spread);
    for (int k = 0; fits && k < form->count; k++)
        fits = is_small(form->terms[k].coefficient);
    a.form = fits ? form : NULL;
    a.spread = fits ? spread : 0;
    return a;
}

sly_symbolic sly_constant_range(sly_arena *arena, sley_index least, sley_index most)
{
    if (!is_small(least) || !is_small(most))
        return (sly_symbolic){0};
    return with_form((sly_symbolic){0}, sly_affine_constant(arena, least), most - least);
}

static sley_index most_of(const sly_symbolic *range)
{
    return range->form->constant + range->spread;
}

static bool is_one_constant(const sly_symbolic *a)
{
    return sly_is_constant_range(a) && a->spread == 0;
}

static bool moves(const sly_symbolic *a)
{
    bool any = false;
    for (int k = 0; k < SLY_VARIABLES; k++)
        any |= a->steps[k] != 0;
    return any;
}

sly_symbolic sly_function_of(const sly_symbolic *a, const sly_symbolic *b)
{
    sly_symbolic result = {.is_offset = true};
    for (int k = 0; k < SLY_VARIABLES; k++)
        result.steps[k] = a->steps[k] || b->steps[k] ? SLY_IRREGULAR_STEP : 0;
    return result;
}

/* A clamp moves as the index that it clamps. */
sly_symbolic sly_either_of(sly_arena *arena, const sly_symbolic *a, const sly_symbolic *b)
{
    sly_symbolic result = moves(a) ? *a : *b;
    result.is_offset = true;
    if (!a->form || !b->form || !sly_have_same_terms(a->form, b->form))
        return with_form(result, NULL, 0);
    const sley_index least = sly_min(a->form->constant, b->form->constant);
    const sly_affine shift = {.constant = least - a->form->constant};
    return with_form(result, sly_affine_sum(arena, a->form, 1, &shift), sly_max(most_of(a), most_of(b)) - least);
}

static int8_t step_of(sley_index step)
{
    return (int8_t)(llabs(step) < SLY_WIDE_STEP ? step : SLY_WIDE_STEP);
}

static int8_t sum_of_steps(int8_t a, int sign, int8_t b)
{
    if (a == SLY_IRREGULAR_STEP || b == SLY_IRREGULAR_STEP)
        return SLY_IRREGULAR_STEP;
    return step_of(a == SLY_WIDE_STEP || b == SLY_WIDE_STEP ? SLY_WIDE_STEP : a + sign * b);
}

static int16_t displacement_of(sley_index distance)
{
    return (int16_t)sly_max(-1024, sly_min(distance, 1024));
}

/* A constant counts along the axis that takes single steps. */
static void displace(sly_symbolic *a, int sign, const sly_symbolic *range)
{
    for (int axis = 0; sly_is_constant_range(range) && axis < SLEY_MAX_RANK; axis++) {
        if (a->steps[axis] != 1 && a->steps[axis] != -1)
            continue;
        const bool is_forwards = sign * a->steps[axis] > 0;
        a->lowest[axis] = displacement_of(a->lowest[axis] + (is_forwards ? range->form->constant : -most_of(range)));
        a->highest[axis] = displacement_of(a->highest[axis] + (is_forwards ? most_of(range) : -range->form->constant));
    }
}

static bool is_hidden_offset(const sly_symbolic *a)
{
    return a->is_offset || (!moves(a) && !sly_is_constant_range(a));
}

sly_symbolic sly_symbolic_sum(sly_arena *arena, const sly_symbolic *a, int sign, const sly_symbolic *b)
{
    sly_symbolic sum = {.is_offset = is_hidden_offset(a) || is_hidden_offset(b)};
    for (int k = 0; k < SLY_VARIABLES; k++)
        sum.steps[k] = sum_of_steps(a->steps[k], sign, b->steps[k]);
    for (int axis = 0; axis < SLEY_MAX_RANK; axis++) {
        sum.lowest[axis] = displacement_of(a->lowest[axis] + b->lowest[axis]);
        sum.highest[axis] = displacement_of(a->highest[axis] + b->highest[axis]);
    }
    displace(&sum, 1, a);
    displace(&sum, sign, b);
    const sly_affine *const form = sly_affine_sum(arena, a->form, sign, b->form);
    const sly_affine shift = {.constant = sign < 0 ? -b->spread : 0};
    return with_form(sum, sly_affine_sum(arena, form, 1, &shift), a->spread + b->spread);
}

static sly_symbolic product_of_ranges(sly_arena *arena, const sly_symbolic *a, const sly_symbolic *b)
{
    sley_index least = INT64_MAX, most = INT64_MIN;
    for (int corner = 0; corner < 4; corner++) {
        const sley_index product =
            (a->form->constant + (corner & 1) * a->spread) * (b->form->constant + (corner >> 1) * b->spread);
        least = sly_min(least, product);
        most = sly_max(most, product);
    }
    return sly_constant_range(arena, least, most);
}

sly_symbolic sly_symbolic_product(sly_arena *arena, const sly_symbolic *a, const sly_symbolic *b)
{
    if (sly_is_constant_range(a) && sly_is_constant_range(b))
        return product_of_ranges(arena, a, b);
    if (moves(a) && moves(b))
        return sly_function_of(a, b);
    if (is_one_constant(a) || (moves(b) && !is_one_constant(b)))
        return sly_symbolic_product(arena, b, a);
    const bool is_scaled = is_one_constant(b);
    const sley_index factor = is_scaled ? b->form->constant : SLY_WIDE_STEP;
    sly_symbolic product = *a;
    for (int k = 0; k < SLY_VARIABLES; k++)
        if (a->steps[k] != SLY_IRREGULAR_STEP)
            product.steps[k] = step_of(a->steps[k] * factor);
    product.is_offset |= !is_scaled;
    if (!is_scaled)
        return with_form(product, NULL, 0);
    const sly_affine start = {.constant = factor < 0 ? factor * a->spread : 0};
    return with_form(product, sly_affine_sum(arena, &start, factor, a->form), llabs(factor) * a->spread);
}

/* Of two constant ranges. */
static sly_symbolic result_of_ranges(sly_arena *arena, sly_operation operation, const sly_symbolic *a,
                                     const sly_symbolic *b)
{
    const sley_index least = a->form->constant, most = most_of(a), by = b->form->constant;
    if (b->spread > 0 || by <= 0)
        return (sly_symbolic){0};
    if (operation == SLY_OP_DIVIDE)
        return sly_constant_range(arena, least / by, most / by);
    if (operation == SLY_OP_REMAINDER)
        return sly_constant_range(arena, least < 0 ? 1 - by : 0, by - 1);
    if (operation == SLY_OP_BIT_AND)
        return sly_constant_range(arena, 0, by);
    if (operation == SLY_OP_SHIFT_RIGHT && by < 32)
        return sly_constant_range(arena, least >> by, most >> by);
    return (sly_symbolic){0};
}

sly_symbolic sly_symbolic_result(sly_arena *arena, sly_operation operation, const sly_symbolic *a,
                                 const sly_symbolic *b)
{
    if (operation == SLY_OP_ADD || operation == SLY_OP_SUBTRACT)
        return sly_symbolic_sum(arena, a, operation == SLY_OP_ADD ? 1 : -1, b);
    if (operation == SLY_OP_MULTIPLY)
        return sly_symbolic_product(arena, a, b);
    if (sly_is_constant_range(a) && sly_is_constant_range(b))
        return result_of_ranges(arena, operation, a, b);
    const bool keeps_neighbours = operation == SLY_OP_DIVIDE || operation == SLY_OP_REMAINDER ||
                                  operation == SLY_OP_SHIFT_RIGHT || operation == SLY_OP_BIT_AND;
    if (!keeps_neighbours || moves(b))
        return sly_function_of(a, b);
    sly_symbolic result = with_form(*a, NULL, 0);
    result.is_offset = true;
    return result;
}

/* A launch has an interior only if its indices and sizes leave an int this much room. */
static bool fits_an_int(const sly_symbolic *a)
{
    enum { ROOM = 1 << 20 };
    const sly_term *const term = &a->form->terms[0];
    if (a->form->count == 0)
        return true;
    if (a->form->count > 1 || llabs(term->coefficient) > 1)
        return false;
    return term->unknown != SLY_OF_VALUE && llabs(a->form->constant) + a->spread < ROOM;
}

sly_symbolic sly_symbolic_as(sly_symbolic a, const sly_ctype *from, const sly_ctype *to)
{
    if (!sly_is_integer(to) || (from && !sly_is_integer(from)))
        return sly_function_of(&a, &a);
    if (!a.form)
        return a;
    const bool fits_any =
        sly_is_constant_range(&a) && a.form->constant >= 0 && most_of(&a) <= (to->kind == SLY_C_BOOL ? 1 : INT8_MAX);
    const bool widens = !from || to->size > from->size || (to->size == from->size && from->is_signed);
    const bool is_kept = to->is_signed && to->size >= 4 && (widens || fits_an_int(&a));
    return fits_any || is_kept ? a : with_form(a, NULL, 0);
}
