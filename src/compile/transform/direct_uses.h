/* A view of numbers is used *directly* if the kernel's body names it only as `sley_at(view, i, j)` or `pointer[i]`,
 * with variables for indices. If those are known to be one element, a variable can stand in for the view. These work on
 * the parser's tree. */
#ifndef SLY_COMPILE_DIRECT_USES_H
#define SLY_COMPILE_DIRECT_USES_H

#include "compile/tree/tree.h"

bool sly_is_used_directly(const sly_module *module, int parameter);

/* For a view that is: the body then takes a pointer to its one element in its place. */
void sly_pass_element_for_view(const sly_module *module, int parameter);

/* A view of numbers with two axes is only *indexed* if the body names it only in `sley_at` and `sley_size`. */
bool sly_is_only_indexed(const sly_module *module, int parameter);

/* For a view that is, in a kernel of two indices that keep their values: the body then takes one more parameter,
 * through which it finds the elements. That points to the index's own, in rows that are `pitch` apart. */
void sly_pass_tile_for_view(const sly_module *module, int parameter, sley_index pitch);

#endif
