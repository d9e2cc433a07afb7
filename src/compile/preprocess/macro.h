/* Macros, as C11 6.10 has them. Each function consumes the list of tokens that it is given. */
#ifndef SLY_COMPILE_MACRO_H
#define SLY_COMPILE_MACRO_H

#include "compile/preprocess/token.h"

/* Takes what follows #define: the name, any parameters, and the replacement. */
void sly_define(sly_arena *arena, sly_token *definition);

sly_token *sly_expand(sly_arena *arena, sly_token *input);

#endif
