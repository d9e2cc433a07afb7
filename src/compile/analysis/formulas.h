/* Makes the formulas of compile/may_accesses.h, and gives their numbers. Past the limit they are all unknown. */
#ifndef SLY_COMPILE_FORMULAS_H
#define SLY_COMPILE_FORMULAS_H

#include "compile/may_accesses.h"
#include "compile/tree/tree.h"

enum { SLY_MOST_FORMULAS = 8192 };

typedef struct sly_formulas {
    sly_arena *arena;
    sly_list list; /* sly_formula */
} sly_formulas;

sly_formulas sly_start_formulas(sly_arena *arena);

int sly_constant_formula(sly_formulas *all, sley_index value);
int sly_term_formula(sly_formulas *all, sly_term term);
int sly_between_formula(sly_formulas *all, int first, int last);
int sly_choice_formula(sly_formulas *all, int condition, int yes, int no);

/* These give a value of the type, which may be any. */
int sly_conversion_formula(sly_formulas *all, int operand, const sly_ctype *type);
int sly_operation_formula(sly_formulas *all, sly_operation operation, const sly_ctype *type, int a, int b);

static inline int sly_and_formula(sly_formulas *all, int a, int b)
{
    return sly_choice_formula(all, a, b, SLY_ZERO);
}

static inline int sly_not_formula(sly_formulas *all, int a)
{
    return sly_choice_formula(all, a, SLY_ZERO, SLY_ONE);
}

#endif
