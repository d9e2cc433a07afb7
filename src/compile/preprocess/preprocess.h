#ifndef SLY_COMPILE_PREPROCESS_H
#define SLY_COMPILE_PREPROCESS_H

#include "compile/pass.h"

/* One of Sley's own headers. Its macros expand in the program's code, but its conditionals may not test them: the host
 * has them only if the program included the right header under the right standard. */
sly_token *sly_preprocess_prelude(sly_pass *pass, const char *text, const char *name);

/* All of a translation unit's device code, with directives obeyed and macros expanded. */
sly_token *sly_preprocess(sly_pass *pass, const sley_block_ *blocks);

#endif
