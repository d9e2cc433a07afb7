/* What lowered code is like as a whole. */
#ifndef SLY_COMPILE_TRAITS_H
#define SLY_COMPILE_TRAITS_H

#include "compile/summary.h"
#include "compile/tree/tree.h"

sly_traits sly_traits_of(const sly_module *module);

#endif
