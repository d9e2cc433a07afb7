/* The C library and Sley's own functions, which each unit reads before the program's code. The larger parts are read
 * only for a program that mentions them, as they would take most of a small kernel's time. */
#ifndef SLY_COMPILE_PRELUDE_H
#define SLY_COMPILE_PRELUDE_H

#include "compile/preprocess/token.h"

enum { SLY_PRELUDE_COMPLEX = 1, SLY_PRELUDE_VECTORS = 2, SLY_PRELUDE_RANDOM = 4, SLY_PRELUDE_CELLS = 8 };

/* With these optional parts. For `definitions`, see sly_outline. */
void sly_read_prelude(sly_arena *arena, unsigned parts, int *definitions);

unsigned sly_prelude_parts_for(const sly_token *program);

#endif
