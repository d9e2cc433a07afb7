/* Finds compile/may_accesses.h, by running the lowered body once on formulas, through its calls and down every branch.
 *
 * A view, or a pointer into one, is followed only through variables that keep their first value. Wherever else it
 * goes it *escapes*, and its parameter may then be touched anywhere. So an access that the run can't place is always
 * through a value that has escaped. */
#ifndef SLY_COMPILE_ANALYSIS_MAY_ACCESSES_H
#define SLY_COMPILE_ANALYSIS_MAY_ACCESSES_H

#include "compile/may_accesses.h"
#include "compile/tree/tree.h"

/* From malloc, after which nothing can fail. */
sly_may_accesses *sly_analyse_may_accesses(const sly_module *module);

#endif
