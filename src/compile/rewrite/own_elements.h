/* Which views a kernel uses at its own indices, as in `sley_at(a, y, x) = sley_at(b, y, x)`. */
#ifndef SLY_COMPILE_OWN_ELEMENTS_H
#define SLY_COMPILE_OWN_ELEMENTS_H

#include "compile/rewrite/outline.h"

/* For the function that lower.c has made of the body. */
sly_own_elements sly_find_own_elements(sly_pass *pass, const sly_declaration *body, const sley_kernel_ *kernel);

#endif
