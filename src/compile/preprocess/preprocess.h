#ifndef SLY_COMPILE_PREPROCESS_H
#define SLY_COMPILE_PREPROCESS_H

#include "compile/preprocess/token.h"

/* One of Sley's own headers. Its macros expand in the program's code, but its conditionals may not test them: the host
 * has them only if the program included the right header under the right standard. */
sly_token *sly_preprocess_prelude(sly_arena *arena, const char *text, const char *name);

/* All of a translation unit's device code, with directives obeyed and macros expanded. For `locate`, see
 * sly_fragment_tokens. `macros` is SLEY_HOST_MACROS_ where a kernel stands, or NULL. */
sly_token *sly_preprocess(sly_arena *arena, const sley_fragment_ *fragments, const char *macros, bool locate);

#endif
