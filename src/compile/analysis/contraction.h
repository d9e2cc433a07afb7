/* In `a * b + c * d` a GPU's compiler contracts one product with the sum, and which it takes depends on how often each
 * is used. A thread that has several rows of a stencil may use one product in two of them, so the last bits can depend
 * on which rows each thread has. */
#ifndef SLY_COMPILE_CONTRACTION_H
#define SLY_COMPILE_CONTRACTION_H

#include "compile/tree/tree.h"

/* For lowered code: whether a sum of two products has one that another index may compute too. */
bool sly_may_contract_by_position(const sly_module *module);

#endif
