/* Gives each of the program's functions the first parameter sley_here, which device/context.h describes. */
#ifndef SLY_COMPILE_CONTEXT_H
#define SLY_COMPILE_CONTEXT_H

#include "compile/rewrite/outline.h"

/* The needed functions' names have been resolved, and the last declaration is the kernel's body. */
void sly_pass_context(sly_pass *pass, const sly_outline *outline, int rank);

#endif
