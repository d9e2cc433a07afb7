/* The views whose last index is always the counter of the sley_for around it. If the loops start together and are
 * divided alike, each element is then only ever touched by one thread of a group, which needs no barrier for it and may
 * keep it in a register. */
#ifndef SLY_COMPILE_OWNERSHIP_H
#define SLY_COMPILE_OWNERSHIP_H

#include "compile/tree/tree.h"

/* Bit k stands for parameter k. A view that goes to a helper or a pointer is left out. */
uint64_t sly_find_owned_views(const sly_module *module);

/* The kernel's parameter that a view is, or is a row of; -1 if that is not plain to see. */
int sly_parameter_under(const sly_module *module, const sly_expr *view);

#endif
