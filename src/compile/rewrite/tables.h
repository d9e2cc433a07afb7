/* Const data on OpenCL. There it must be `__constant` and at file scope, and no ordinary pointer can point to it. So a
 * table whose address the program may take is also copied to the private memory of each thread, where compilers
 * usually see through the copy. Uses that only read a value go to the original. */
#ifndef SLY_COMPILE_TABLES_H
#define SLY_COMPILE_TABLES_H

#include "compile/rewrite/outline.h"

/* The needed functions' names have been resolved. Returns the number of copies. The entry function makes them with the
 * statements that this appends to `copying`. */
int sly_place_tables(sly_pass *pass, sly_outline *outline, sly_text *copying);

#endif
