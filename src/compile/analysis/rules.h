/* Rules that keep a program's meaning the same on every device. They follow analysis/pointers.h. */
#ifndef SLY_COMPILE_RULES_H
#define SLY_COMPILE_RULES_H

#include "compile/tree/tree.h"

/* order.c: refuses an expression whose value depends on which of two operands is evaluated first. */
void sly_check_order(const sly_module *module);

/* phases.c: on a GPU every thread runs the code between a tile's phases, and on the CPU one does, so whatever would
 * show the difference is refused. Sets phases_wait_first. */
void sly_check_phases(sly_module *module);

#endif
