/* Makes the tree that is analysed further and printed. In it:
 *
 * - expressions have no side effects, but for a call at the top of a statement, so their order is explicit;
 * - an initialiser is an assignment to each scalar, and a bit-field is arithmetic on bytes;
 * - each phase has its barriers;
 * - if the dialect has address spaces, a function has an instance for each combination that it is called with, and an
 *   access through a generic pointer is a choice among plain ones. */
#ifndef SLY_COMPILE_LOWER_H
#define SLY_COMPILE_LOWER_H

#include "compile/tree/tree.h"

/* Before analysis/pointers.h. Moves the tables that don't fit constant memory to one buffer in global memory. */
void sly_place_tables(sly_module *module);

/* After it. Sets the module's instances; the body's is the last. */
void sly_lower(sly_module *module, bool has_spaces);

static inline sly_function *sly_lowered_body(const sly_module *module)
{
    return module->instances.items[module->instances.count - 1];
}

#endif
