/* The host compiler has accepted the code, but it saw macros that device code may not. These checks refuse what the
 * later steps could not follow, so that those can step from a token to the next without looking. */
#ifndef SLY_COMPILE_SYNTAX_H
#define SLY_COMPILE_SYNTAX_H

#include "compile/pass.h"

/* Each bracket is closed by one of its kind, and they nest within the limit. */
void sly_check_brackets(sly_pass *pass, const sly_token *tokens);

/* In a whole declaration, each token that needs a name, a bracket or an operand after it has one. */
void sly_check_syntax(sly_pass *pass, const sly_token *declaration);

#endif
