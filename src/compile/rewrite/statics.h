/* Moves const data out of functions, where OpenCL allows none that is static and C++ allows less than C does. */
#ifndef SLY_COMPILE_STATICS_H
#define SLY_COMPILE_STATICS_H

#include "compile/rewrite/outline.h"

/* The needed functions' names have been resolved. `moves_strings` makes a table of each string that is used as a
 * pointer. */
void sly_move_statics(sly_pass *pass, sly_outline *outline, bool moves_strings);

#endif
