/* Numbers of every real and integer type on the host, and plain arithmetic on them, for the algorithms' tests. */
#ifndef TESTS_NUMBERS_H
#define TESTS_NUMBERS_H

#include "support.h"

/* Holds each value of each type exactly. */
typedef long double number;

#define EACH_SCALAR(name) for (sley_scalar name = SLEY_BOOL; name <= SLEY_FLOAT64; name++)

sley_type type_of_scalar(sley_scalar scalar);

static inline bool is_real(sley_scalar scalar)
{
    return scalar >= SLEY_FLOAT16;
}

/* What is stored must be one of the type's values. */
number load_number(sley_scalar scalar, const void *element);
void store_number(sley_scalar scalar, void *element, number value);

/* As sley_copy does it, except that nothing is rounded to a half. */
number convert_number(sley_scalar to, sley_scalar from, number value);

typedef enum pattern {
    RANDOM, /* integers of the whole range, or reals whose sums round */
    ASCENDING,
    CONSTANT,
    SKEWED,  /* mostly 0 */
    SPECIAL, /* with the type's extremes, or infinities, both zeros and NaN */
    SMALL,   /* whole, so that sums are exact in any order */
    FACTORS, /* odd, or near 1, so that a long product keeps its information */
    SIGNS,   /* 1 and -1, so that products are exact in any order */
    PATTERNS
} pattern;

/* The caller frees them. */
number *make_numbers(sley_scalar scalar, sley_index count, pattern kind);

/* For a sum, a product, a minimum or a maximum. */
number combine_numbers(sley_op op, sley_scalar scalar, number a, number b);

/* The type in which they are combined. */
sley_scalar accumulator_scalar(sley_op op, sley_scalar to, sley_scalar from);

/* What sley/reduce.h promises for these elements, or for an empty segment. */
number reduce_numbers(sley_op op, sley_scalar to, sley_scalar from, const number *values, sley_index count);

/* The type of a result that keeps a source's values. */
sley_scalar result_scalar(sley_op op, sley_scalar from);

/* In the order of sorting. */
bool comes_before(number a, number b);
void sort_numbers(number *values, sley_index count);

/* A scan of reals may group them in any way, so these are the values for which that makes no difference. */
pattern exact_pattern(sley_op op, sley_scalar to);

/* Element k combines those before k, and there is one more than of the values. The caller frees them. */
number *running_totals(sley_op op, sley_scalar to, sley_scalar from, const number *values, sley_index count);

#endif
