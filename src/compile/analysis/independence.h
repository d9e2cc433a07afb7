/* Whether several threads or lanes may share the turns of each sley_for.
 *
 * The program vouches for what the turns do to its arrays. This looks at what each thread would have its own copy of:
 * local variables, and the flow of control. A loop with an obstacle runs its turns in order, which is always right. */
#ifndef SLY_COMPILE_INDEPENDENCE_H
#define SLY_COMPILE_INDEPENDENCE_H

#include "compile/tree/tree.h"

/* Sets the obstacles of the lowered loops. */
void sly_find_obstacles(const sly_module *module);

/* The test that ends an index once an `assert` has failed. */
static inline bool sly_is_stop(const sly_stmt *statement)
{
    return statement->kind == SLY_STMT_IF && sly_is_builtin(statement->value, SLY_BUILTIN_STOPPED);
}

#endif
