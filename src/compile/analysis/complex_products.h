/* Before 12.3, gcc 12's vectoriser fuses multiply-adds, whatever it is told, where one of two neighbouring results is a
 * product less something and the other a product plus something. An element's bits would then depend on its place in
 * the loop, so such a kernel runs the host's scalar loop, or generated code. */
#ifndef SLY_COMPILE_COMPLEX_PRODUCTS_H
#define SLY_COMPILE_COMPLEX_PRODUCTS_H

#include "compile/tree/tree.h"

/* Whether lowered code has both kinds of result, and stores reals that may be neighbours. */
bool sly_may_have_complex_product(const sly_module *module);

#endif
