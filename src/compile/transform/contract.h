/* Writes a kernel's multiply-adds as calls of fma, so that the vendor's compiler need contract none.
 *
 * Left to itself that compiler decides by what surrounds a sum, so `a * b + c * d` may round one way in a kernel and
 * another in a fused kernel that contains it, or in the code for the edge of a launch. Here a sum takes the first of
 * its operands that is a product, or a variable that only ever holds one. */
#ifndef SLY_COMPILE_CONTRACT_H
#define SLY_COMPILE_CONTRACT_H

#include "compile/tree/tree.h"

/* For lowered code, after all the analyses. */
void sly_contract_products(const sly_module *module);

#endif
