/* A view of numbers is used *directly* if the kernel's body names it only as `sley_at(view, i, j)` or `pointer[i]`,
 * with variables for indices. If those are known to be one element, a variable can stand in for the view. These work on
 * the parser's tree. */
#ifndef SLY_COMPILE_DIRECT_USES_H
#define SLY_COMPILE_DIRECT_USES_H

#include "compile/tree/tree.h"

bool sly_is_used_directly(const sly_module *module, int parameter);

/* For a view that is: the body then takes a pointer to its one element in its place. */
void sly_pass_element_for_view(const sly_module *module, int parameter);

#endif
