/* Tests that have one outcome everywhere but near the edges of a launch: clamps, guards and periodic wraps. */
#include "base/util.h"
#include "compile/analysis/ranges.h"

/* An index that is compared with a constant up to this is near the lower edge, and with a larger one the upper. */
enum { WIDEST_BORDER = 64 };

/* The coefficient of the only index in it; else 0. */
static sley_index index_coefficient(const sly_affine *form)
{
    sley_index coefficient = 0;
    for (int k = 0; k < form->count; k++) {
        if (form->terms[k].unknown == SLY_OF_INDEX && coefficient != 0)
            return 0;
        if (form->terms[k].unknown == SLY_OF_INDEX)
            coefficient = form->terms[k].coefficient;
    }
    return coefficient;
}

/* Makes `sign * a >= least` hold in the interior. False if the list is missing or full. */
static bool add_border(sly_arena *arena, sly_list *borders, int sign, const sly_symbolic *a, sley_index least)
{
    if (!borders)
        return false;
    sly_affine *const border = SLY_NEW(arena, sly_affine);
    *border = *sly_affine_sum(arena, &(sly_affine){.constant = -least - (sign < 0 ? a->spread : 0)}, sign, a->form);
    for (int k = 0; k < borders->count; k++) {
        sly_affine *const other = borders->items[k];
        if (sly_have_same_terms(other, border)) {
            other->constant = sly_min(other->constant, border->constant);
            return true;
        }
    }
    if (borders->count == SLY_MOST_BORDERS)
        return false;
    sly_add_item(arena, borders, border);
    return true;
}

/* Compares `difference` with 0. */
static bool outcome(sly_operation operation, sley_index difference)
{
    switch (operation) {
    case SLY_OP_LESS:
        return difference < 0;
    case SLY_OP_GREATER:
        return difference > 0;
    case SLY_OP_LESS_OR_EQUAL:
        return difference <= 0;
    case SLY_OP_GREATER_OR_EQUAL:
        return difference >= 0;
    default:
        return (difference == 0) == (operation == SLY_OP_EQUAL);
    }
}

static sly_prediction truth(bool holds)
{
    return holds ? SLY_IS_TRUE : SLY_IS_FALSE;
}

static sly_prediction compare_constants(sly_operation operation, sley_index least, sley_index most)
{
    const bool holds = outcome(operation, least);
    const bool differs_at_zero = least < 0 && most > 0 && outcome(operation, 0) != holds;
    return outcome(operation, most) == holds && !differs_at_zero ? truth(holds) : SLY_UNPREDICTABLE;
}

sly_prediction sly_predict_comparison(sly_arena *arena, sly_list *borders, sly_operation operation,
                                      const sly_symbolic *a, const sly_symbolic *b)
{
    const sly_symbolic difference = sly_symbolic_sum(arena, a, -1, b);
    const sly_affine *const form = difference.form;
    if (sly_is_constant_range(&difference))
        return compare_constants(operation, form->constant, form->constant + difference.spread);
    const sley_index coefficient = form ? index_coefficient(form) : 0;
    if (coefficient == 0)
        return SLY_UNPREDICTABLE;
    const bool is_lower_edge = form->count == 1 && llabs(form->constant) <= WIDEST_BORDER * llabs(coefficient);
    const int sign = is_lower_edge == (coefficient > 0) ? 1 : -1; /* of the difference, in the interior */
    const bool holds = outcome(operation, sign);
    if (!add_border(arena, borders, sign, &difference, outcome(operation, 0) == holds ? 0 : 1))
        return SLY_UNPREDICTABLE;
    return truth(holds);
}

static bool is_near_index(const sly_symbolic *a)
{
    return a->form && a->form->count == 1 && index_coefficient(a->form) == 1 &&
           llabs(a->form->constant) + a->spread <= WIDEST_BORDER;
}

sly_prediction sly_predict_remainder(sly_arena *arena, sly_list *borders, const sly_symbolic *a, const sly_symbolic *n)
{
    if (!n->form || n->spread > 0 || (n->form->count == 0 && n->form->constant <= 2L * WIDEST_BORDER))
        return SLY_UNPREDICTABLE;
    const bool is_dividend = is_near_index(a);
    const sly_symbolic result = is_dividend ? *a : sly_symbolic_sum(arena, a, -1, n);
    const sly_symbolic beyond = sly_symbolic_sum(arena, &result, -1, n);
    if (!is_near_index(&result) || !beyond.form || index_coefficient(beyond.form) != 1 ||
        !add_border(arena, borders, 1, &result, 0) || !add_border(arena, borders, -1, &beyond, 1))
        return SLY_UNPREDICTABLE;
    return is_dividend ? SLY_IS_DIVIDEND : SLY_IS_DIFFERENCE;
}
