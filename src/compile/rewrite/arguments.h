/* NVIDIA's OpenCL compiler never finishes if a function's argument is a struct that lies in global memory. So each
 * argument that might be one is made a plain value first. */
#ifndef SLY_COMPILE_ARGUMENTS_H
#define SLY_COMPILE_ARGUMENTS_H

#include "compile/rewrite/outline.h"

/* The needed functions' names have been resolved. */
void sly_load_arguments(sly_pass *pass, const sly_outline *outline);

#endif
