/* The phases of a tile kernel. On a GPU every thread runs the code between them, and on the CPU one does, so whatever
 * would show the difference is refused. */
#ifndef SLY_COMPILE_PHASES_H
#define SLY_COMPILE_PHASES_H

#include "compile/rewrite/outline.h"

/* Checks the body, whose names have been resolved, and gives each phase its indices and its barrier. */
void sly_lower_phases(sly_pass *pass, const sly_declaration *body, int rank);

#endif
