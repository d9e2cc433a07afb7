/* Refuses, by name, what would not compile for a device or would mean something else there. */
#ifndef SLY_COMPILE_REFUSE_H
#define SLY_COMPILE_REFUSE_H

#include "compile/rewrite/outline.h"

/* The needed functions' names have been resolved. What only this device lacks gives SLEY_ERROR_UNSUPPORTED, and the
 * rest SLEY_ERROR_COMPILE. */
void sly_refuse_the_impossible(sly_pass *pass, const sly_outline *outline, const sley_kernel_ *kernel,
                               const sly_dialect *dialect);

#endif
