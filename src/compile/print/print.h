/* Prints lowered code, in the C that CUDA C++ and OpenCL C share. Every conversion is a cast and every constant has its
 * type, so nothing is left for either language to decide. What they spell differently is a macro of device/cuda.cuh
 * and device/opencl.cl.
 *
 * The entry function finds these names:
 *
 *     sley_body                            see sly_module
 *     sley_type_k                          the type of parameter k
 *     sley_combine_k, sley_identity_k      of reduction k
 *     sley_shared_k                        the whole type of the k-th shared array */
#ifndef SLY_COMPILE_PRINT_H
#define SLY_COMPILE_PRINT_H

#include "compile/translate.h"
#include "compile/tree/tree.h"

/* The parts of the source, which the caller frees whatever happens. */
typedef struct sly_sections {
    sly_text types, tables, functions;
    sly_text name; /* the one that is being made */
} sly_sections;

/* Sets the translation's source and sites. */
void sly_print(const sly_module *module, sly_translation *translation, sly_sections *sections);

#endif
