/* What the two halves of analysis/patterns.h share: patterns.c runs statements, and symbolic_values.c expressions. */
#ifndef SLY_COMPILE_SYMBOLIC_RUN_H
#define SLY_COMPILE_SYMBOLIC_RUN_H

#include "compile/analysis/ranges.h"

typedef enum sly_known_kind {
    SLY_KNOWN_NUMBER,
    SLY_KNOWN_VIEW,    /* or an element of one, or a pointer to that */
    SLY_KNOWN_ARGUMENT /* a struct in a value parameter */
} sly_known_kind;

/* What is known of a value. */
typedef struct sly_known {
    sly_known_kind kind;
    sly_symbolic number;
    int parameter; /* for a number, the view that it was read from, or -1 */

    sley_index offset; /* in an argument */

    int fixed;                                  /* of a view's axes */
    const sly_symbolic *indices[SLEY_MAX_RANK]; /* NULL for 0 */
    const sly_affine *sizes[SLEY_MAX_RANK];
} sly_known;

typedef struct sly_symbolic_frame {
    const sly_function *function;
    const sly_known **objects; /* by number */
    const sly_known *result;
} sly_symbolic_frame;

typedef struct sly_symbolic_run {
    sly_arena *arena;
    const sly_module *module;
    sly_patterns *found;
    sly_list accesses;
    sly_list *borders; /* NULL in a run that stands for every index, and so predicts nothing */
    sly_symbolic_frame *frame;
    int loop, plain_loop_line; /* the innermost of each kind */
    float weight;              /* the times that this code runs, for each index or turn */
    float *operations;         /* of the index or the turn */
    int steps, depth;
    bool gave_up;
} sly_symbolic_run;

/* symbolic_values.c */
const sly_known *sly_known_number(const sly_symbolic_run *run, sly_symbolic number);
const sly_known *sly_evaluate_symbolically(sly_symbolic_run *run, sly_expr *expr);
const sly_known *sly_apply_symbolically(const sly_symbolic_run *run, sly_operation operation, const sly_ctype *type,
                                        const sly_known *a, const sly_known *b);
void sly_store_symbolically(sly_symbolic_run *run, sly_expr *place, bool also_reads);
const sly_known *sly_either_known(const sly_symbolic_run *run, const sly_known *a, const sly_known *b);

/* patterns.c */
const sly_known *sly_call_symbolically(sly_symbolic_run *run, const sly_function *function,
                                       const sly_known *const *arguments);

static inline bool sly_is_known_truth(const sly_known *condition)
{
    return condition->kind == SLY_KNOWN_NUMBER && sly_is_constant_range(&condition->number) &&
           condition->number.spread == 0;
}

#endif
