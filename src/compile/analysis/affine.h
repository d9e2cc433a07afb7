/* Arithmetic on affine functions. NULL stands for one that is unknown, and is the result if there is no room or a
 * coefficient overflows. */
#ifndef SLY_COMPILE_AFFINE_H
#define SLY_COMPILE_AFFINE_H

#include "compile/arena.h"
#include "compile/summary.h"

const sly_affine *sly_affine_constant(sly_arena *arena, sley_index value);

/* The term's coefficient is taken to be 1. */
const sly_affine *sly_affine_unknown(sly_arena *arena, sly_term term);

/* a + factor * b */
const sly_affine *sly_affine_sum(sly_arena *arena, const sly_affine *a, sley_index factor, const sly_affine *b);

const sly_affine *sly_affine_product(sly_arena *arena, const sly_affine *a, const sly_affine *b);

/* Rounds down. The divisor is positive, and must divide every coefficient. */
const sly_affine *sly_affine_quotient(sly_arena *arena, const sly_affine *a, sley_index divisor);

const sly_affine *sly_affine_narrowed(sly_arena *arena, const sly_affine *a);

/* Puts `value` in the place of the unknown that term k has. */
const sly_affine *sly_affine_substitute(sly_arena *arena, const sly_affine *a, int k, const sly_affine *value);

/* The number of the term that has this kind of unknown and this axis, or -1. */
int sly_find_term(const sly_affine *a, sly_unknown unknown, int axis);

/* Whether they differ at most in their constants. */
bool sly_have_same_terms(const sly_affine *a, const sly_affine *b);

bool sly_are_equal(const sly_affine *a, const sly_affine *b);

#endif
