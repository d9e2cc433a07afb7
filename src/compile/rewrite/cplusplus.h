/* Rewrites C as the C++ that NVRTC takes, with the same meaning. device/plain_c.cuh has what the result needs. */
#ifndef SLY_COMPILE_CPLUSPLUS_H
#define SLY_COMPILE_CPLUSPLUS_H

#include "compile/rewrite/outline.h"

/* Names have been resolved. */
void sly_make_cplusplus(sly_pass *pass, const sly_outline *outline);

/* Its parts, for one declaration. The first puts arrays' elements in order, and the second turns lists with members'
 * designators into assignments. */
void sly_order_elements(sly_pass *pass, const sly_declaration *declaration);
void sly_assign_members(sly_pass *pass, const sly_declaration *declaration);

/* Moves enums and nested structs to before their statement, since in C their names are seen outside a struct. An enum's
 * type becomes an integer type, as it is in C. */
void sly_move_tags(sly_pass *pass, const sly_declaration *declaration);

#endif
