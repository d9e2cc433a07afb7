/* Turns the wanted kernel into ordinary declarations, which the entry function uses by these names:
 *
 *     sley_body                            the body, as a function of the indices, the parameters and the shared arrays
 *     sley_type_k                          the type of parameter k
 *     sley_combine_k, sley_identity_k      of reduction k
 *     sley_shared_k                        the whole type of the k-th shared array */
#ifndef SLY_COMPILE_LOWER_H
#define SLY_COMPILE_LOWER_H

#include "compile/rewrite/outline.h"

/* Adds them to the outline, and returns the first. */
sly_declaration *sly_lower_kernel(sly_pass *pass, sly_outline *outline, const sley_kernel_ *kernel, int *shared_count);

#endif
