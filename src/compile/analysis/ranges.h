/* Integers as analysis/patterns.c knows them, and their arithmetic. */
#ifndef SLY_COMPILE_RANGES_H
#define SLY_COMPILE_RANGES_H

#include "compile/analysis/affine.h"
#include "compile/patterns.h"
#include "compile/tree/tree.h"

typedef struct sly_symbolic {
    /* Certain: it lies from `form` to `form + spread`, unless that is NULL. */
    const sly_affine *form;
    sley_index spread;

    /* Estimates, as in sly_access_pattern. */
    int8_t steps[SLY_VARIABLES];
    int16_t lowest[SLEY_MAX_RANK], highest[SLEY_MAX_RANK];
    bool is_offset;
} sly_symbolic;

/* From `least` to `most`, whatever the launch. */
sly_symbolic sly_constant_range(sly_arena *arena, sley_index least, sley_index most);

static inline bool sly_is_constant_range(const sly_symbolic *a)
{
    return a->form && a->form->count == 0;
}

/* Something that depends on `a` and `b`, in a way that is not followed. */
sly_symbolic sly_function_of(const sly_symbolic *a, const sly_symbolic *b);

/* One or the other. */
sly_symbolic sly_either_of(sly_arena *arena, const sly_symbolic *a, const sly_symbolic *b);

sly_symbolic sly_symbolic_sum(sly_arena *arena, const sly_symbolic *a, int sign, const sly_symbolic *b);
sly_symbolic sly_symbolic_product(sly_arena *arena, const sly_symbolic *a, const sly_symbolic *b);

/* For any arithmetic or bitwise operation. */
sly_symbolic sly_symbolic_result(sly_arena *arena, sly_operation operation, const sly_symbolic *a,
                                 const sly_symbolic *b);

/* After a conversion, or with `from` NULL after arithmetic, in which a signed number can't wrap. */
sly_symbolic sly_symbolic_as(sly_symbolic a, const sly_ctype *from, const sly_ctype *to);

/* borders.c. These add what the prediction needs to `borders`, a list of sly_affine. Without a list, only
 * comparisons of constants are decided. */
sly_prediction sly_predict_comparison(sly_arena *arena, sly_list *borders, sly_operation operation,
                                      const sly_symbolic *a, const sly_symbolic *b);
sly_prediction sly_predict_remainder(sly_arena *arena, sly_list *borders, const sly_symbolic *a, const sly_symbolic *n);

#endif
