/* Runs the compiler on one kernel:
 *
 *     preprocess/   text to tokens, once for each translation unit (unit.h)
 *     parse/        the kernel, and what it reaches, in any unit of the program (program.h), to the typed tree of tree/
 *     analysis/     pointers and their effects, and the rules that need those
 *     transform/    the lowered tree
 *     analysis/     its accesses and its uniformity
 *     print/        CUDA or OpenCL C, with an entry function for each variant
 *     toolchain/    the vendor's compiler, behind the caches
 *
 * summary.h and translate.h are the two ways in. */
#ifndef SLY_COMPILE_DRIVER_H
#define SLY_COMPILE_DRIVER_H

#include "compile/tree/tree.h"

/* Takes a module that has been parsed. It may refuse it, and so jump away. */
typedef void sly_compiler_job(sly_module *module, void *result);

typedef struct sly_outcome {
    sley_status status;
    bool found_mistake; /* the refusal holds for the CPU too */
    bool can_locate;    /* another run with `locate` could place the error better */
} sly_outcome;

/* It has a deep stack, the C locale and the default floating-point mode, whatever the caller has. */
sly_outcome sly_compile(const sley_kernel_ *kernel, bool locate, sly_compiler_job *job, void *result);

#endif
