/* Parses and types a kernel, and the declarations that it reaches.
 *
 *     outline.c       where each name at file scope is declared
 *     scopes.c        what a name means; it parses a file-scope declaration when that is first needed
 *     specifiers.c, declarators.c, tags.c, declarations.c, initializers.c, statements.c, expressions.c, literals.c
 *                     C's grammar, with the rule above each function
 *     operators.c     C's rules for the types of operands
 *     calls.c         calls, and what the C library and gcc build in; format.c has printf
 *     kernels.c, views.c, records.c, tiles.c, reductions.c, logs.c
 *                     Sley's own grammar
 *     link.c, link_types.c
 *                     functions, constants and structs of other translation units
 *     reach.c         the calls and tables of each function in turn
 *
 * The host compiler has accepted the code, so mistakes are looked for only as far as the tree must be well formed. */
#ifndef SLY_COMPILE_PARSE_H
#define SLY_COMPILE_PARSE_H

#include "compile/program.h"
#include "compile/tree/tree.h"

sly_module *sly_parse_kernel(sly_arena *arena, sly_program *program, const sley_kernel_ *kernel);

#endif
