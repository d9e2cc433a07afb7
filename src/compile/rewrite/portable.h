/* Rewrites the C that neither device language has, or that both would take otherwise than the host. */
#ifndef SLY_COMPILE_PORTABLE_H
#define SLY_COMPILE_PORTABLE_H

#include "compile/rewrite/outline.h"

void sly_make_portable(sly_pass *pass, const sly_declaration *declaration, bool has_unsigned_char);

#endif
