/* Macros and #if, as C11 6.10 has them. Each function consumes the list of tokens that it is given. */
#ifndef SLY_COMPILE_MACRO_H
#define SLY_COMPILE_MACRO_H

#include "compile/pass.h"

/* Takes what follows #define: the name, any parameters, and the replacement. */
void sly_define(sly_pass *pass, sly_token *definition);

sly_token *sly_expand(sly_pass *pass, sly_token *input);

/* Whether the name is a macro. Refuses one that the host compiler may have known and the device code does not. */
bool sly_test_defined(sly_pass *pass, const sly_token *name);

/* The truth of the expression that follows `directive`. */
bool sly_evaluate(sly_pass *pass, sly_token *directive);

/* The value of an expression that has been expanded. */
long sly_calculate(sly_pass *pass, const sly_token *expression, const sly_token *place);

#endif
