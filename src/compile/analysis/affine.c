#include "compile/analysis/affine.h"

static sly_affine *copy_of(sly_arena *arena, const sly_affine *a)
{
    sly_affine *const copy = SLY_NEW(arena, sly_affine);
    *copy = *a;
    return copy;
}

const sly_affine *sly_affine_constant(sly_arena *arena, sley_index value)
{
    return copy_of(arena, &(sly_affine){.constant = value});
}

const sly_affine *sly_affine_unknown(sly_arena *arena, sly_term term)
{
    term.coefficient = 1;
    return copy_of(arena, &(sly_affine){.count = 1, .terms = {term}});
}

static int find_like(const sly_affine *a, const sly_term *term)
{
    for (int k = 0; k < a->count; k++) {
        const sly_term *const other = &a->terms[k];
        if (other->unknown == term->unknown && other->parameter == term->parameter && other->axis == term->axis &&
            other->offset == term->offset && other->bytes == term->bytes && other->is_signed == term->is_signed)
            return k;
    }
    return -1;
}

int sly_find_term(const sly_affine *a, sly_unknown unknown, int axis)
{
    return find_like(a, &(sly_term){.unknown = (uint8_t)unknown, .axis = (uint8_t)axis});
}

static bool add_product(sley_index *sum, sley_index a, sley_index b)
{
    sley_index product;
    return !__builtin_mul_overflow(a, b, &product) && !__builtin_add_overflow(*sum, product, sum);
}

static bool add_term(sly_affine *sum, sley_index factor, const sly_term *term)
{
    int k = find_like(sum, term);
    if (k < 0 && sum->count == SLY_MOST_TERMS)
        return false;
    if (k < 0) {
        k = sum->count++;
        sum->terms[k] = *term;
        sum->terms[k].coefficient = 0;
    }
    if (!add_product(&sum->terms[k].coefficient, factor, term->coefficient))
        return false;
    if (sum->terms[k].coefficient == 0)
        sum->terms[k] = sum->terms[--sum->count];
    return true;
}

const sly_affine *sly_affine_sum(sly_arena *arena, const sly_affine *a, sley_index factor, const sly_affine *b)
{
    if (!a || !b)
        return NULL;
    sly_affine *const sum = copy_of(arena, a);
    bool fits = add_product(&sum->constant, factor, b->constant);
    sum->is_narrow |= b->is_narrow;
    for (int k = 0; fits && k < b->count; k++)
        fits = add_term(sum, factor, &b->terms[k]);
    return fits ? sum : NULL;
}

const sly_affine *sly_affine_product(sly_arena *arena, const sly_affine *a, const sly_affine *b)
{
    if (!a || !b || (a->count > 0 && b->count > 0))
        return NULL;
    const sly_affine *const factor = a->count == 0 ? a : b;
    return sly_affine_sum(arena, &(sly_affine){.is_narrow = factor->is_narrow}, factor->constant, factor == a ? b : a);
}

const sly_affine *sly_affine_quotient(sly_arena *arena, const sly_affine *a, sley_index divisor)
{
    if (!a || divisor <= 0)
        return NULL;
    sly_affine *const quotient = copy_of(arena, a);
    quotient->constant = a->constant / divisor - (a->constant % divisor < 0);
    for (int k = 0; k < a->count; k++) {
        if (a->terms[k].coefficient % divisor != 0)
            return NULL;
        quotient->terms[k].coefficient /= divisor;
    }
    return quotient;
}

const sly_affine *sly_affine_narrowed(sly_arena *arena, const sly_affine *a)
{
    if (!a || a->is_narrow)
        return a;
    sly_affine *const copy = copy_of(arena, a);
    copy->is_narrow = true;
    return copy;
}

const sly_affine *sly_affine_substitute(sly_arena *arena, const sly_affine *a, int k, const sly_affine *value)
{
    sly_affine rest = *a;
    rest.terms[k] = rest.terms[--rest.count];
    return sly_affine_sum(arena, &rest, a->terms[k].coefficient, value);
}

bool sly_have_same_terms(const sly_affine *a, const sly_affine *b)
{
    if (a->count != b->count || a->is_narrow != b->is_narrow)
        return false;
    for (int k = 0; k < a->count; k++) {
        const int other = find_like(b, &a->terms[k]);
        if (other < 0 || b->terms[other].coefficient != a->terms[k].coefficient)
            return false;
    }
    return true;
}

bool sly_are_equal(const sly_affine *a, const sly_affine *b)
{
    return a && b ? a->constant == b->constant && sly_have_same_terms(a, b) : a == b;
}
