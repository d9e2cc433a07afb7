/* Writes out the needed declarations for the device compiler.
 *
 * Every name of the program's gets an underscore appended, so none can collide with a keyword or a built-in of the
 * device's language, such as `new`, `local` or `float3`. The prelude reaches those by writing sley_native_ before them.
 */
#ifndef SLY_COMPILE_EMIT_H
#define SLY_COMPILE_EMIT_H

#include "compile/rewrite/outline.h"

void sly_emit(sly_translation *translation, const sly_outline *outline);

/* Whether the name is C's own, or Sley's or a compiler's, and so keeps its spelling. */
bool sly_keeps_name(const sly_token *name);

#define SLY_WHAT_A_GPU_SEES                                                                                      \
    "\nnote: a GPU sees only what is inside SLEY_CODE and SLEY_SOURCE headers, and object-like macros that are " \
    "named in SLEY_IMPORT. To show it a whole header, put SLEY_SOURCE(name) at the top"

/* Appends text from a compiler's log, with the program's names as the program wrote them. */
void sly_restore_names(sly_text *message, const char *text, size_t length);

#endif
